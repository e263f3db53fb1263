import type { Request } from 'playwright/test';
import { GITHUB_TOKEN, REPO_HOOK, startGitHub } from '../test/imports/providers';
import { expect, open, test } from './support/fixtures';
import { button } from './support/locators';

test('every creating form makes one thing, however fast it is clicked', async ({
  reprise,
  consumer,
  signIn,
  allowErrors,
}) => {
  const api = await reprise.api('owner');
  const page = await signIn('owner', '/start');
  const dialog = page.getByRole('dialog');
  const entries = async (action: string) => (await api.listAudit({ action: [action] })).items.length;

  async function fill(fields: Record<string, string>) {
    for (const [label, text] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).last().fill(text);
  }

  /** Both clicks land before the page can draw again. Each request that left is waited for, and then counted. */
  async function clickTwice(name: string | RegExp, action: string) {
    const before = await entries(action);
    const answers: Promise<unknown>[] = [];
    const note = (request: Request) => request.method() !== 'GET' && answers.push(request.response());
    page.on('request', note);
    await expect(button(page, name).last()).toBeEnabled();
    await button(page, name)
      .last()
      .evaluate((element: HTMLElement) => {
        element.click();
        element.click();
      });
    await expect.poll(() => entries(action), action).toBeGreaterThan(before);
    await Promise.all(answers);
    page.off('request', note);
    expect([answers.length, await entries(action)], action).toEqual([1, before + 1]);
  }

  async function begin(address: string, opener: string, fields: Record<string, string> = {}) {
    await open(page, address);
    await button(page, opener).first().click();
    await fill(fields);
  }

  await fill({ 'Source name': 'First' });
  await button(page, 'Generate').click();
  await clickTwice('Create source', 'source.created');
  await fill({ 'Endpoint name': 'first', URL: consumer.url });
  await clickTwice('Create endpoint', 'endpoint.created');
  await clickTwice('Send a test event', 'source.tested');

  await begin('/sources', 'New source', { Name: 'Shop' });
  await button(page, 'Generate').click();
  await clickTwice('Create source', 'source.created');

  await begin('/endpoints', 'New endpoint', { Name: 'billing', URL: consumer.url });
  await clickTwice('Create endpoint', 'endpoint.created');

  await begin('/alerts', 'New channel', { Name: 'On call', URL: consumer.url });
  await clickTwice('Add channel', 'alert_channel.created');

  await begin('/settings', 'Invite', { Email: 'new@example.com' });
  await dialog.getByRole('checkbox', { name: 'viewer' }).check();
  await clickTwice('Create invitation', 'member.added');

  await begin('/settings?tab=keys', 'New key', { Name: 'CI' });
  await dialog.getByRole('checkbox', { name: 'viewer' }).check();
  await clickTwice('Create key', 'key.created');

  await begin('/settings?tab=policy', 'New class', {
    Name: 'long',
    'Payloads (days)': '99',
    'Records (days)': '99',
    Reason: 'For audits',
  });
  await clickTwice('Save', 'policy.updated');

  await begin('/erasures', 'New erasure', { 'Entity key': 'ann' });
  await button(page, 'Preview').click();
  await fill({ Reference: 'DSR-1' });
  await clickTwice(/^Erase \d/, 'erasure.started');

  const { id: endpoint } = await api.createEndpoint({ name: 'crm', url: consumer.url, retry_schedule: [] });
  consumer.answerWith(500);
  await api.publishEvent({ type: 'invoice.paid', payload: '{}' });
  await expect.poll(() => api.countDeliveries({ endpoint_id: [endpoint] })).toMatchObject({ failed: 1 });
  consumer.answerWith({ status: 200, headers: { 'reprise-outcome': 'rejected' } });
  await begin('/selections', 'New dry run', { Incident: 'INC-1', Reason: 'It was down' });
  await dialog.getByLabel('Endpoint', { exact: true }).selectOption('crm');
  await clickTwice('Make the dry run', 'selection.created');
  await button(page, 'Execute').click();
  await clickTwice('Send 1 to crm', 'run.started');

  await expect.poll(async () => (await api.listDeadLetters({})).items).not.toEqual([]);
  await open(page, '/dead-letters');
  await page.getByRole('row').nth(1).getByRole('button').first().click();
  await fill({ Note: 'Looking into it' });
  await clickTwice('Add note', 'dead_letter.annotated');

  const github = await startGitHub();
  try {
    const { id } = await api.createSource({ name: 'Code', scheme: 'github', secret: 'a secret' });
    await api.setHistoryAccess({ id, base_url: github.url, hook: REPO_HOOK, token: GITHUB_TOKEN });
    await begin(`/sources/${id}`, 'Find missed events', { Incident: 'INC-1' });
    await dialog.getByLabel('From').fill(new Date(Date.now() - 3_600_000).toISOString().slice(0, 16));
    await clickTwice('Compare', 'comparison.started');
  } finally {
    github.close();
  }

  await open(page, '/incidents/INC-1');
  await fill({ Note: 'The first note' });
  await clickTwice('Add note', 'incident.noted');

  await test.step('an answer that is lost makes nothing twice', async () => {
    allowErrors(/ERR_FAILED/);
    await page.route('**/notes', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await expect(page.getByLabel('Note', { exact: true })).toHaveValue('');
    await fill({ Note: 'The second note' });
    await button(page, 'Add note').click();
    await expect(page.getByText('it will be done only once')).toBeVisible();
    await button(page, 'Add note').click();
    await expect(page.getByLabel('Note', { exact: true })).toHaveValue('');
    expect(await entries('incident.noted')).toBe(2);
  });

  await test.step('nor does a second click that comes after the first was answered', async () => {
    await open(page, '/alerts');
    const send = button(page, 'Test On call');
    await send.click();
    await expect(page.getByText('A test is on its way')).toBeVisible();
    await expect(send).toBeEnabled();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await expect(send).toBeEnabled();
    expect(await entries('alert_channel.tested')).toBe(1);
  });
});
