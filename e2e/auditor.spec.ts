import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execFileSync } from 'node:child_process';
import type { Page } from 'playwright/test';
import { checkPage } from './support/check-page';
import { expect, open, test } from './support/fixtures';
import { button } from './support/locators';

const ticket = 'OPS/8472 100%';
const address = `/incidents/${encodeURIComponent(ticket)}`;
const HOSTILE = '<script>alert(1)</script> The deploy broke billing';

const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });

async function downloaded(page: Page, click: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  const file = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

test('an auditor reads an incident, exports its evidence and checks it offline', async ({
  reprise,
  consumer,
  signIn,
}) => {
  const page = await signIn('auditor', '/incidents');
  await expect(page.getByText('No incidents yet')).toBeVisible();
  await checkPage(page);

  const [api, approver] = [await reprise.api('owner'), await reprise.api('approver')];
  await api.createEndpoint({ name: 'billing', url: consumer.url, retry_schedule: [] });
  consumer.answerWith(503);
  const event = await api.publishEvent({ type: 'invoice.paid', payload: '{"n":0}' });
  for (let n = 1; n < 12; n++) await api.publishEvent({ type: 'invoice.paid', payload: `{"n":${n}}` });
  await expect.poll(() => api.countDeliveries({})).toMatchObject({ failed: 12 });
  await api.getEventPayload({ id: event.id, reason: 'Checking the amount' });
  consumer.answerWith({ status: 200, headers: { 'reprise-outcome': 'applied' } });
  const { id, digest } = await api.createSelection({
    incident: ticket,
    reason: HOSTILE,
    filter: {},
    max_count: 12,
  });
  await approver.approveSelection({ id, digest });
  const run = await api.startRun({ selection_id: id, require_digest: digest });
  await expect.poll(() => api.getRun({ id: run.id })).toMatchObject({ status: 'completed' });

  const owner = await signIn('owner', address);
  await owner.getByLabel('Note').fill('Billing confirms the totals.');
  await button(owner, 'Add note').click();
  await expect(owner.getByLabel('Note')).toBeEmpty();
  await button(owner, 'Place legal hold').click();
  await owner.getByLabel('Reason').fill('A dispute is open');
  await inDialog(owner, 'Place legal hold').click();
  await button(owner, 'Close incident').click();
  await inDialog(owner, 'Close incident').click();
  await expect(button(owner, 'Reopen incident')).toBeVisible();

  await open(page, '/incidents?status=closed');
  await checkPage(page);
  await page.getByRole('link', { name: ticket }).click();
  const timeline = page.getByRole('list', { name: 'Timeline' });
  for (const text of [
    'Checking the amount',
    HOSTILE,
    'approver@example.com',
    '12 of 12 accepted',
    'Billing confirms',
    'A dispute is open',
  ])
    await expect(timeline).toContainText(text);
  await expect(button(page, 'Reopen incident')).toHaveAccessibleDescription('Needs the commander role');
  await checkPage(page);

  await button(page, 'Export evidence').click();
  await checkPage(page);
  const key = await downloaded(page, () => page.getByRole('link', { name: 'the public key' }).click());
  const bundle = await downloaded(page, () => inDialog(page, 'Download the bundle').click());
  const verify = (file: string) => reprise.cli(['evidence', 'verify', file, '--public-key', key]);
  expect(await verify(bundle)).toMatchObject({
    ok: true,
    scope: { incident: ticket, legal_hold: true },
    counts: { applied: 12 },
  });
  await expect(timeline).toContainText('Exported the evidence');

  await open(page, '/incidents');
  await button(page, 'Export a period').click();
  const period = await downloaded(page, () => inDialog(page, 'Download the bundle').click());
  expect(await verify(period)).toMatchObject({ ok: true, counts: { selected: 12 } });

  const unpacked = test.info().outputPath('bundle');
  execFileSync('unzip', ['-q', bundle, '-d', unpacked]);
  const report = pathToFileURL(join(unpacked, 'data/report.html')).href;
  const requests: string[] = [];
  await page.goto('about:blank');
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(report);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(ticket);
  await expect(page.getByRole('article')).toContainText(HOSTILE);
  await expect(page.getByRole('img', { name: 'Accepted over time: 12 of 12' })).toBeVisible();
  expect(requests).toEqual([report]);
  await checkPage(page);
});
