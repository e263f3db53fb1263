import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { sign } from '@octokit/webhooks-methods';
import type { Page } from 'playwright/test';
import type { Client } from '@/lib/client';
import { checkPage } from './support/check-page';
import { expect, open, test } from './support/fixtures';
import { button, submit } from './support/locators';

const HOSTILE = '<img src=x onerror=alert(1)>';
const APPLIED = { status: 200, headers: { 'reprise-outcome': 'applied' } };

async function publish(api: Client, count: number) {
  for (let index = 0; index < count; index++) {
    const payload = JSON.stringify({ index, amount: 2500 });
    await api.publishEvent({
      type: index === 0 ? HOSTILE : 'invoice.paid',
      entity_key: `=invoice-${index}`,
      payload,
    });
  }
  await expect.poll(() => api.countDeliveries({})).toMatchObject({ pending: 0 });
}

async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByText(name).click()]);
  return readFile(await file.path(), 'utf8');
}

test('a run is held by its canary, redrawn, paused, tuned and cancelled', async ({
  reprise,
  consumer,
  signIn,
  allowErrors,
}) => {
  const api = await reprise.api('owner');
  await api.createEndpoint({ name: 'billing', url: consumer.url, retry_schedule: [] });
  consumer.answerWith({ status: 502, body: HOSTILE });
  await publish(api, 24);
  consumer.answerWith(({ body }) =>
    JSON.parse(body.toString()).index === 0 ? { status: 422, body: HOSTILE } : APPLIED,
  );
  const page = await signIn('owner', '/selections');

  await test.step('a dry run that is too large says so, and its ids give its digest', async () => {
    allowErrors(/409/);
    await button(page, 'New dry run').click();
    await page.getByLabel('Incident', { exact: true }).fill(HOSTILE);
    await page.getByLabel('Reason').fill('The proxy lost its upstream');
    await page.getByLabel('At most').fill('5');
    await button(page, 'Make the dry run').click();
    await expect(page.getByText('24 deliveries match')).toBeVisible();
    await checkPage(page);
    await button(page, 'Make the dry run of all 24').click();
    await expect(button(page, 'Approve 24 to billing')).toHaveAccessibleDescription(/someone else decides/);
    const digest = createHash('sha256')
      .update(await download(page, 'Download the ids'))
      .digest('hex');
    await expect(page.getByText(`sha256:${digest}`)).toBeVisible();
  });

  await test.step('the run is steered', async () => {
    await button(page, 'Execute').click();
    await submit(page, 'Send 24 to billing', { Rate: '0.5', Canary: '1' });
    await expect(page.getByText('billing is held')).toBeVisible();
    await checkPage(page);
    await button(page, 'Quarantine 1 and redraw').click();
    await submit(page, 'Quarantine 1 and redraw', { Reason: HOSTILE });
    await expect(page.getByText('Running', { exact: true })).toBeVisible();
    await button(page, 'Pause').click();
    await expect(page.getByText('Nothing is being sent')).toBeVisible();
    await button(page, 'Tune').click();
    await submit(page, 'Apply', { Rate: '0.1', 'Errors (%)': '35', Reason: 'Slower' });
    await expect(page.getByText('The breaker holds above 35%')).toBeVisible();
    await button(page, 'Resume').click();
    await expect(button(page, 'Pause')).toBeVisible();
    await button(page, 'Cancel run').click();
    await submit(page, 'Cancel the run', { Reason: HOSTILE });
    await expect
      .poll(async () => (await api.listRuns({})).items)
      .toMatchObject([
        { status: 'cancelled', drain: 'revert', rate_per_second: 0.1, counts: { quarantined: 1 } },
      ]);
    expect(await download(page, 'Download CSV')).toContain(`"'=invoice-1"`);
    await button(page, 'Mark reconciled').click();
    await submit(page, 'Mark reconciled', { Reason: HOSTILE });
    await expect(page.getByText('Reconciled by owner@example.com')).toBeVisible();
  });

  await test.step('hostile text stays text, and one delivery is retried', async () => {
    await page.getByRole('table', { name: 'Items' }).getByRole('link', { name: HOSTILE }).click();
    await expect(page.getByRole('heading', { name: HOSTILE })).toBeVisible();
    await button(page, 'Reveal payload').click();
    await submit(page, 'Reveal', { Reason: HOSTILE });
    await expect(page.getByRole('group', { name: 'Response to attempt 1' })).toHaveText(HOSTILE);
    await expect(page.locator('main img')).toHaveCount(0);

    await open(page, `/deliveries/${(await api.listDeliveries({ status: ['failed'] })).items[0]!.id}`);
    await expect(page.getByText('The proxy has nothing behind it')).toBeVisible();
    await button(page, 'Retry').click();
    await expect(page.getByLabel('Incident')).toHaveValue(HOSTILE.toUpperCase());
    await submit(page, 'Send 1 to billing', {});
    await expect(page.getByText('It changed its data.')).toBeVisible();
    for (const list of ['/runs', '/selections']) {
      await open(page, list);
      await expect(page.getByRole('link', { name: HOSTILE.toUpperCase() })).toHaveCount(2);
      await checkPage(page);
    }
  });
});

test('dead letters are redriven, a window is rebuilt and quarantine is worked through', async ({
  reprise,
  consumer,
  signIn,
}) => {
  const api = await reprise.api('owner');
  const { id } = await api.createEndpoint({
    name: 'billing',
    url: consumer.url,
    replay_policy: 'rebuild_safe',
  });
  await api.updatePolicy({ break_glass: true });
  consumer.answerWith({
    status: 200,
    headers: { 'reprise-outcome': 'rejected', 'reprise-failure-class': 'schema_mismatch' },
  });
  await publish(api, 3);
  consumer.answerWith(APPLIED);
  const page = await signIn('owner', '/dead-letters');

  await test.step('one dead letter is annotated and closed, and the rest are redriven', async () => {
    await button(page, 'schema_mismatch').first().click();
    await page.getByLabel('Note', { exact: true }).fill(HOSTILE);
    await button(page, 'Add note').click();
    await expect(page.getByRole('dialog').getByRole('paragraph').filter({ hasText: HOSTILE })).toBeVisible();
    await checkPage(page);
    await button(page, 'Close without a redrive').click();
    await submit(page, 'Close 1', { Reason: HOSTILE });
    await button(page, 'Close').click();
    await button(page, 'Redrive all 2').click();
    await submit(page, 'Make the dry run', { Incident: 'INC-1', Reason: 'The schema is fixed' });
    await button(page, 'Execute').click();
    await submit(page, 'Send 2 to billing', {});
    await expect.poll(async () => (await api.listDeadLetters({ status: 'open' })).items).toEqual([]);
  });

  await test.step('a rebuild shows its diff, breaks glass and waits for confirmation', async () => {
    await api.updateEndpoint({
      id,
      transform: 'function transform(p) { return { ...p, amount: p.amount / 100 }; }',
    });
    consumer.answerWith(200);
    await open(page, '/selections');
    await button(page, 'New dry run').click();
    await page.getByRole('radio', { name: /^Rebuild/ }).check();
    await submit(page, 'Make the dry run', { Incident: 'INC-2', Reason: 'Cents were sent as euros' });
    await expect(page.getByText('3 of 3 bodies would change')).toBeVisible();
    await button(page, 'Reveal the diff').click();
    await submit(page, 'Reveal', { Reason: HOSTILE });
    await expect(page.getByRole('group', { name: 'Before and after' }).first()).toContainText(
      /- +"amount": 2500\+ +"amount": 25/,
    );
    await checkPage(page);
    await button(page, 'Break glass').click();
    await page.getByLabel('Send it with no approval').check();
    await submit(page, 'Send 3 to billing', { Canary: '1' });
    await expect(button(page, 'Review')).toHaveAccessibleDescription(/someone else reviews/);
    await button(page, 'Confirm the canary').click();
    await submit(page, 'Send 2 more to billing', { Reason: HOSTILE });
    await expect(page.getByText('Completed', { exact: true })).toBeVisible();
    await checkPage(page);
    expect(consumer.received.slice(-3).map(({ body }) => JSON.parse(body.toString()).amount)).toEqual([
      25, 25, 25,
    ]);
  });

  await test.step('quarantine is reassigned, re-verified and discarded in bulk', async () => {
    const source = await api.createSource({ name: 'GitHub', scheme: 'github', secret: 'the wrong secret' });
    for (const [index, secret] of ['the right secret', 'another', 'another'].entries()) {
      const body = JSON.stringify({ index });
      const headers = { 'x-github-event': 'push', 'x-hub-signature-256': await sign(secret, body) };
      expect((await fetch(source.url, { method: 'POST', headers, body })).status).toBe(401);
    }
    await api.updateSource({ id: source.id, secret: 'the right secret' });
    await open(page, '/quarantine');
    await page.getByLabel('Tick every row').check();
    await button(page, 'Reassign 3').click();
    await submit(page, 'Reassign 3', { 'Due (UTC)': '2020-01-01T00:00', Reason: 'Urgent' });
    await expect(page.getByRole('row').filter({ hasText: 'Overdue' })).toHaveCount(3);
    await button(page, 'Re-verify').click();
    await submit(page, 'Re-verify', { Incident: 'INC-9', Reason: HOSTILE });
    await expect(page.getByRole('row').filter({ hasText: 'Overdue' })).toHaveCount(2);
    await page.getByLabel('Tick every row').check();
    await checkPage(page);
    await button(page, 'Decide on 2').click();
    await page.getByRole('radio', { name: /^Discard/ }).check();
    await submit(page, 'Discard 2', { Reason: HOSTILE });
    await expect(page.getByText('Nothing is in quarantine')).toBeVisible();
  });
});
