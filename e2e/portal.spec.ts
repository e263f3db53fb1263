import type { Frame, Locator, Page } from 'playwright/test';
import { Webhook } from 'standardwebhooks';
import { checkPage, PHONE } from './support/check-page';
import { type Consumer, startConsumer } from './support/consumer';
import { admitCustomer, CUSTOMER, publishToCustomer } from './support/customer';
import { expect, open, test as base } from './support/fixtures';
import { button, submit } from './support/locators';

/** The operator's own site. It is on 127.0.0.1 and Reprise on localhost, which makes it another site. */
const test = base.extend<{ site: Consumer }>({
  site: async ({ reprise }, use) => {
    const site = await startConsumer();
    site.answerWith(({ path }) => ({
      status: 200,
      headers: { 'content-type': 'text/html' },
      body: `<!doctype html><html lang="en"><title>Ledgerly</title>
        <meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
        <body style="margin:0"><iframe title="Webhooks" style="border:0;display:block;width:100%;height:100vh"
          src="${reprise.url}${decodeURIComponent(path.slice(2))}"></iframe>`,
    }));
    await use(site);
    await site.stop();
  },
});

const framing = (site: Consumer, address: string) => `${site.url}?${encodeURIComponent(address)}`;
const frameOf = (page: Page): Frame => page.frames().at(-1)!;
const bodyOf = (page: Page): Locator => page.frameLocator('iframe').locator('body');
const link = (within: Locator, name: string) => within.getByRole('link', { name, exact: true });
const heading = (within: Locator | Page, name: string) => within.getByRole('heading', { name, exact: true });

async function reloadFrame(page: Page) {
  await Promise.all([page.waitForEvent('framenavigated'), frameOf(page).evaluate(() => location.reload())]);
}

async function choose(portal: Locator, action: string) {
  await button(portal, 'More actions').click();
  await portal.getByRole('menuitem', { name: action }).click();
}

test('in a frame on another site, a customer adds an endpoint, sees it fail, repairs it and recovers', async ({
  reprise,
  consumer,
  site,
  visit,
}) => {
  const api = await reprise.api('owner');
  // White text on this yellow could not be read.
  await admitCustomer(api, {
    name: 'Ledgerly',
    colour: '#ffd400',
    frame_origins: [new URL(site.url).origin],
  });
  const { token } = await api.createPortalLink({ tenant: CUSTOMER });
  const page = await visit(framing(site, `/portal#${token}`));
  const portal = bodyOf(page);
  const dialog = portal.getByRole('dialog');
  let secret = '';

  await test.step('add', async () => {
    await expect(portal.locator('header')).toHaveText('Ledgerly');
    await expect(button(portal, 'Add an endpoint')).toHaveCSS('background-color', 'rgb(255, 212, 0)');
    await button(portal, 'Add an endpoint').click();
    await dialog.getByLabel('Name').fill('Production');
    await dialog.getByLabel('URL').fill(`${consumer.url}old`);
    await dialog.getByLabel('Only some').check();
    await button(dialog, 'Add endpoint').click();
    await expect(dialog.getByRole('alert')).toContainText('at least one');
    await dialog.getByRole('checkbox', { name: 'invoice.paid' }).check();
    await checkPage(page);
    await button(dialog, 'Add endpoint').click();
    await expect(dialog).toContainText('The test passed');
    secret = await dialog.getByRole('group', { name: 'Signing secret' }).innerText();
    await link(dialog, 'Open the endpoint').click();
    await expect(heading(portal, 'Production')).toBeVisible();
  });

  await test.step('fail', async () => {
    // With no retries and a 410, what would take days happens at once.
    const [endpoint] = (await api.listEndpoints({})).items;
    await api.updateEndpoint({ id: endpoint!.id, retry_schedule: [] });
    consumer.answerWith(({ path }) => (path === '/old' ? { status: 410, body: 'Moved to /new' } : 200));
    await choose(portal, 'Send an example');
    await button(dialog, 'Send to Production').click();
    await expect(portal.getByRole('group', { name: 'Payload' })).toContainText('in_example');
    await expect(portal.getByRole('group', { name: 'Response to attempt 1' })).toHaveText('Moved to /new');
    await checkPage(page);
    await publishToCustomer(api, 12);
    await link(portal, 'Production').click();
    await expect(heading(portal, 'Production')).toBeVisible();
  });

  await test.step('reload', async () => {
    await reloadFrame(page);
    await expect(portal.getByText('Disabled since')).toBeVisible();
    await page.setViewportSize(PHONE);
    // The operator's page asks for a new link each time that it is loaded.
    await page.goto(framing(site, `/portal#${(await api.createPortalLink({ tenant: CUSTOMER })).token}`));
    await expect(portal.getByRole('row', { name: 'Production' })).toContainText('13 missed');
    await checkPage(page);
    expect(await page.context().cookies()).toEqual([]);
  });

  await test.step('repair, on a phone', async () => {
    await link(portal, 'Production').click();
    await expect(portal.getByText('13 deliveries did not arrive')).toBeVisible();
    await button(portal, 'Test the connection').click();
    await expect(portal.getByText('Your server says that the endpoint is gone')).toBeVisible();
    await expect(portal.locator('main')).not.toContainText(/reprise|tenant|selection|consumer|probe/i);
    await checkPage(page);
    await button(portal, 'Edit').click();
    await dialog.getByLabel('URL').fill(`${consumer.url}new`);
    await button(dialog, 'Save').click();
    await expect(portal.getByText('Active', { exact: true })).toBeVisible();
  });

  await test.step('recover, on a phone', async () => {
    await portal.getByRole('tab', { name: 'Dropped' }).click();
    await link(portal, 'invoice.paid').first().click();
    await button(portal, 'Retry').click();
    await expect(portal.getByText('HTTP 200')).toBeVisible();
    await link(portal, 'Production').click();
    await button(portal, 'Recover').click();
    await expect(dialog).toContainText('12 deliveries can be recovered');
    await checkPage(page);
    await button(dialog, 'Send 12 to Production').click();
    await expect(portal.getByText('12 of 12 delivered')).toBeVisible();
    await expect(portal.getByText('did not arrive')).toBeHidden();

    const invoices = consumer.received
      .filter(({ path, body }) => path === '/new' && body.includes('"invoice"'))
      .map(({ body, headers }) => new Webhook(secret).verify(body, headers as Record<string, string>));
    expect(invoices).toHaveLength(13);
    expect(invoices).toContainEqual({ invoice: 'in_12' });
  });

  await test.step('rotate, pause and delete', async () => {
    await button(portal, 'Show the secret').click();
    await expect(portal.getByRole('group', { name: 'Signing secret' })).toHaveText(secret);
    await button(portal, 'Rotate the secret').click();
    await button(dialog, 'Rotate').click();
    await expect(portal.getByText('The previous secret is in use')).toBeVisible();
    await expect(portal.getByRole('group', { name: 'Signing secret' })).not.toHaveText(secret);
    await choose(portal, 'Pause');
    await expect(portal.getByText('send them once it is resumed')).toBeVisible();
    await choose(portal, 'Delete');
    await button(dialog, 'Delete Production').click();
    await expect(portal.getByText('No endpoints yet')).toBeVisible();
  });
});

test('the operator decides who frames the portal, and for how long a link works', async ({
  reprise,
  consumer,
  site,
  signIn,
  visit,
  allowErrors,
}) => {
  allowErrors(/401|frame-ancestors|ERR_BLOCKED_BY_RESPONSE/);
  const api = await reprise.api('owner');
  await admitCustomer(api);
  await api.createEndpoint({ tenant: CUSTOMER, name: 'Production', url: consumer.url });
  const operator = await signIn('owner', '/customer-portal');
  await button(operator, 'New link').click();
  await operator.getByLabel('View only').check();
  await submit(operator, 'Make the link', { Tenant: CUSTOMER });
  const url = await operator.getByRole('group', { name: 'Portal link' }).innerText();
  const address = url.replace(reprise.url, '');
  await button(operator, 'Done').click();

  const page = await visit(framing(site, address));
  const isRefused = () => frameOf(page).evaluate(() => location.protocol === 'chrome-error:');
  await expect.poll(isRefused).toBe(true);
  await button(operator, 'Edit the look').click();
  await submit(operator, 'Save', { 'Sites that may frame it': site.url });
  await checkPage(operator);
  await page.goto(framing(site, '/login'));
  await expect.poll(isRefused).toBe(true);

  // As a browser does that blocks a frame's cookies and storage alike.
  await page.addInitScript(`Object.defineProperty(window, 'sessionStorage', {
    get() { throw new DOMException('Access is denied', 'SecurityError'); } })`);
  await page.goto(framing(site, address));
  const portal = bodyOf(page);
  await link(portal, 'Production').click();
  await expect(heading(portal, 'Production')).toBeVisible();
  await reloadFrame(page);
  await expect(heading(portal, 'Production')).toBeVisible();
  await expect(portal.getByText('View only')).toBeVisible();
  await expect(button(portal, /Edit|Test|secret|More/)).toHaveCount(0);

  const stranger = await visit(url);
  await expect(heading(stranger, 'This link has been used')).toBeVisible();
  await button(operator, `Revoke the link of ${CUSTOMER}`).click();
  await submit(operator, `Revoke for ${CUSTOMER}`, {});
  await expect(heading(portal, 'This link has been withdrawn')).toBeVisible();

  // A new link differs from the last only in its fragment.
  const { url: another } = await api.createPortalLink({ tenant: CUSTOMER });
  await page.locator('iframe').evaluate((frame, src) => frame.setAttribute('src', src), another);
  await expect(button(portal, /Add an endpoint|Edit/)).toBeVisible();
  await button(operator, 'Edit access and limits').click();
  await operator.getByLabel('The portal is on').uncheck();
  await submit(operator, 'Save', { Reason: 'Not yet launched' });
  await expect(heading(portal, 'This page is turned off')).toBeVisible();

  await open(operator, `/tenants/${CUSTOMER}`);
  await button(operator, 'Revoke all').click();
  await submit(operator, `Revoke all of ${CUSTOMER}`, {});
  await expect(button(operator, 'Revoke all')).toBeHidden();
  expect((await api.listPortalLinks({})).items.map(({ revoked_at }) => revoked_at !== null)).toEqual([
    true,
    true,
  ]);
});
