import type { Page } from 'playwright/test';
import { grants, type Role, ROLES } from '@/lib/domain/access/roles';
import { expect, fillSignIn, interactive, test } from './support/fixtures';
import { furnish } from './support/furnish';
import { button } from './support/locators';
import { PASSWORD } from './support/reprise';

/** Visits each address as a link would, and gives every refused request and error notice. */
async function walk(page: Page, addresses: string[]) {
  const faults: string[] = [];
  const unanswered = new Set<unknown>();
  page.on('request', (request) => unanswered.add(request));
  page.on('requestfailed', (request) => unanswered.delete(request));
  page.on('response', (response) => {
    unanswered.delete(response.request());
    if (response.status() >= 400) faults.push(`${response.status()} ${response.url()}`);
  });
  for (const address of addresses) {
    await page.evaluate(`next.router.push(${JSON.stringify(address)})`);
    await page.waitForURL(address);
    await expect.poll(() => unanswered.size, { intervals: [20] }).toBe(0);
    for (const notice of await page.locator(':is(main, [role=dialog]) [role=alert]').allInnerTexts())
      faults.push(`${address}: ${notice}`);
  }
  return faults;
}

const entry = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name });

const PLAIN_LISTS =
  /^\/(events|endpoints|sources|runs|quarantine|dead-letters|incidents|erasures|tenants|event-types|customer-portal)$/;

/** The plain lists ask the same for every viewer. Without that role, most pages are the same notice as the runs'. */
function pagesFor(role: Role, pages: string[]) {
  if (!grants([role], 'metadata.read'))
    return pages.filter((page) =>
      /^\/(endpoints|settings|runs$|tenants|event-types|customer-portal)/.test(page),
    );
  return role === 'viewer' ? pages : pages.filter((page) => !PLAIN_LISTS.test(page));
}

test('no page asks for what its reader’s role or tenant would be refused', async ({
  reprise,
  consumer,
  signIn,
  visit,
}) => {
  const pages = await furnish(reprise, consumer);

  async function asLimitedMember() {
    const roles = ROLES.flatMap((role) => ['--role', role]);
    await reprise.cli(
      ['member', 'add', 'limited@example.com', ...roles, '--tenant', 'default', '--password-stdin'],
      PASSWORD,
    );
    const page = await visit('/settings?tab=policy');
    await fillSignIn(page, 'limited@example.com');
    await interactive(page);
    await expect(button(page, 'New class')).toHaveAccessibleDescription(/concerns every tenant/);
    await expect(entry(page, 'Audit')).toBeVisible();
    await expect(entry(page, 'Retention')).toBeHidden();
    expect.soft(await walk(page, pages), 'limited to one tenant').toEqual([]);
    await entry(page, 'Endpoints').click();
    await button(page, 'New endpoint').click();
    const tenant = page.getByRole('dialog').getByRole('textbox', { name: 'Tenant' });
    await tenant.fill('acme');
    await expect(tenant).toHaveAccessibleDescription(
      'You have no access to the tenant “acme”, only to default.',
    );
    await page.close();
  }

  async function as(role: Role) {
    const page = await signIn(role);
    if (role === 'endpoint_manager') await expect(page).toHaveURL('/endpoints');
    await expect(entry(page, 'Audit')).toHaveCount(role === 'auditor' ? 1 : 0);
    if (role === 'viewer') {
      await page.keyboard.press('Control+k');
      await expect(page.getByRole('option', { name: 'Settings' })).toBeVisible();
      await expect(page.getByRole('option', { name: 'Audit' })).toBeHidden();
      await page.keyboard.press('Escape');
    }
    expect.soft(await walk(page, pagesFor(role, pages)), role).toEqual([]);
    if (role === 'viewer') {
      await expect(button(page, 'Add note')).toBeDisabled();
      await expect(page.getByRole('textbox', { name: 'Note' })).toBeHidden();
    }
    await page.close();
  }

  await asLimitedMember();
  for (const role of ROLES) await as(role);
});
