import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { sign } from '@octokit/webhooks-methods';
import pLimit from 'p-limit';
import { Webhook } from 'standardwebhooks';
import { checkPage } from './support/check-page';
import { expect, open, test } from './support/fixtures';
import { button } from './support/locators';

const SECRET = 'a secret shared with GitHub';

const definitions: { name: string; examples: object[] }[] = createRequire(import.meta.url)(
  '@octokit/webhooks-examples',
);
const webhooks = definitions.flatMap(({ name, examples }) =>
  examples.map((example) => ({ name, body: JSON.stringify(example) })),
);

async function deliver(url: string, some: typeof webhooks) {
  await pLimit(8).map(some, async ({ name, body }) => {
    const headers = {
      'content-type': 'application/json',
      'x-github-event': name,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': await sign(SECRET, body),
    };
    expect((await fetch(url, { method: 'POST', headers, body })).status).toBe(200);
  });
}

test('GitHub’s webhooks outlive an outage, and three people bring them back', async ({
  reprise,
  consumer,
  signIn,
}) => {
  expect(webhooks).toHaveLength(329);
  const api = await reprise.api('owner');
  const source = await api.createSource({ name: 'GitHub', scheme: 'github', secret: SECRET });
  const endpoint = await api.createEndpoint({
    name: 'builds',
    url: consumer.url,
    source_ids: [source.id],
    retry_schedule: [0.05],
    disable_after_seconds: 0,
  });

  await test.step('the consumer goes down, and its endpoint is disabled', async () => {
    consumer.answerWith('down');
    await deliver(source.url, webhooks.slice(0, 10));
    await expect.poll(() => api.getEndpoint({ id: endpoint.id })).toMatchObject({ status: 'disabled' });
    await deliver(source.url, webhooks.slice(10));
    await expect
      .poll(() => api.countDeliveries({}))
      .toMatchObject({ pending: 0, delivered: 0, failed: 10, dropped: 319 });
  });

  const [failed] = (await api.listDeliveries({ status: ['failed'] })).items;
  const commander = await signIn('commander', `/deliveries/${failed!.id}`);
  const timeline = commander.getByRole('list', { name: 'Timeline' });

  await test.step('a commander reads the log, probes and makes a dry run', async () => {
    await expect(timeline).toContainText(
      /signature was valid.*Attempt 1: no response.*Attempt 2: no response.*Failed/,
    );
    await expect(commander.getByText('The connection was refused or broken')).toBeVisible();
    await expect(button(commander, 'Retry')).toHaveAccessibleDescription('Its endpoint is disabled');
    await checkPage(commander);

    consumer.answerWith({ status: 200, headers: { 'reprise-outcome': 'applied' } });
    await button(commander, 'Probe').click();
    await expect(commander.getByText('The probe passed')).toBeVisible();
    consumer.received.length = 0;

    await open(commander, `/deliveries?endpoint_id=${endpoint.id}&status=failed,dropped`);
    await button(commander, /^Select .*329/).click();
    await commander.getByRole('dialog').getByLabel('Incident').fill('inc-8472');
    await commander.getByRole('dialog').getByLabel('Reason').fill('The build server was down');
    await button(commander, 'Make the dry run').click();
    await expect(commander.getByRole('heading', { name: 'Recover 329 deliveries' })).toBeVisible();
    await expect(button(commander, 'Execute')).toHaveAccessibleDescription('It needs an approver first');
  });

  await test.step('an approver signs it off on a phone, with one tap', async () => {
    const approver = await signIn('approver', new URL(commander.url()).pathname);
    await approver.setViewportSize({ width: 390, height: 844 });
    const signed = approver.getByRole('region', { name: 'What is being signed' });
    const [selection] = (await api.listSelections({})).items;
    for (const fact of [
      'commander@example.com',
      'The build server was down',
      'builds',
      'Left out',
      selection!.digest,
    ]) {
      await expect(signed).toContainText(fact);
    }
    await expect(signed).toBeInViewport({ ratio: 0.99 });
    await checkPage(approver);
    await button(approver, 'Approve 329 to builds').click();
    await expect(signed).toContainText('Approved by approver@example.com');
    expect(consumer.received).toEqual([]);
  });

  await test.step('the commander executes it, and the same bytes arrive', async () => {
    await expect(commander.getByText('Approved by approver@example.com')).toBeVisible();
    await button(commander, 'Execute').click();
    await commander.getByLabel('Rate').fill('500');
    await button(commander, 'Send 329 to builds').click();
    await expect(commander.getByText('Completed', { exact: true })).toBeVisible();
    await expect(commander.getByRole('region', { name: 'The four counts' })).toContainText(
      /Selected329.*Enqueued329.*Applied329.*Quarantined0/,
    );

    const verifier = new Webhook(endpoint.secret);
    for (const { body, headers } of consumer.received)
      verifier.verify(body, headers as Record<string, string>);
    expect(consumer.received.map(({ body }) => body.toString()).sort()).toEqual(
      webhooks.map(({ body }) => body).sort(),
    );

    await open(commander, `/deliveries/${failed!.id}`);
    await expect(timeline).toContainText(/Attempt 2.*approved by approver@example.com.*Attempt 3: HTTP 200/);
  });

  await test.step('an auditor reads who did what', async () => {
    const auditor = await signIn('auditor', '/audit?incident=INC-8472');
    const entry = (deed: string) => auditor.getByRole('row').filter({ hasText: deed });
    await expect(entry('Made a selection')).toContainText('commander@example.com');
    await expect(entry('Approved a selection')).toContainText('approver@example.com');
    await expect(entry('Started a run')).toContainText('commander@example.com');
  });
});
