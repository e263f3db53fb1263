/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter's pattern. */
import { type MutableToken, OAuth2Server } from 'oauth2-mock-server';
import { checkPage } from './support/check-page';
import { test as base, expect, interactive } from './support/fixtures';
import { button } from './support/locators';
import { emailOf, startReprise } from './support/reprise';

const email = 'on-call@example.com';

const test = base.extend<{ provider: { issuer: string; claims: object } }>({
  // On another site than Reprise, which is at localhost, so that the browser's rules for cookies apply.
  provider: async ({}, use) => {
    const server = new OAuth2Server();
    await server.issuer.keys.generate('RS256');
    await server.start(0, '127.0.0.1');
    const provider = {
      issuer: (server.issuer.url = `http://127.0.0.1:${server.address().port}`),
      claims: {},
    };
    server.service.on('beforeTokenSigning', ({ payload }: MutableToken) =>
      Object.assign(payload, provider.claims),
    );
    await use(provider);
    await server.stop();
  },
  reprise: async ({ provider }, use) => {
    const reprise = await startReprise({
      REPRISE_OIDC_ISSUER: provider.issuer,
      REPRISE_OIDC_CLIENT_ID: 'reprise',
      REPRISE_OIDC_CLIENT_SECRET: 'a secret',
      REPRISE_OIDC_NAME: 'Example ID',
      REPRISE_OIDC_GROUPS: JSON.stringify({ sre: ['commander'], leads: ['approver'] }),
    });
    await use(reprise);
    await reprise.stop();
  },
});

test('single sign-on gives a verified person the roles of their groups, and anyone else nothing', async ({
  reprise,
  provider,
  visit,
}) => {
  const asked = '/settings?tab=account';
  const page = await visit('/login');
  async function signIn(claims: object = {}) {
    provider.claims = { sub: 'person-1', email, email_verified: true, groups: ['sre'], ...claims };
    await page.goto('about:blank');
    await page.context().clearCookies();
    await page.goto(asked);
    await button(page, 'Continue with Example ID').click();
  }
  async function expectRefusal(claims: object, words: string) {
    await signIn(claims);
    await expect(page.locator('form').getByRole('alert')).toContainText(words);
    expect((await page.request.get('/api/v1/me')).status()).toBe(401);
  }

  await expectRefusal({}, 'no member yet');
  await checkPage(page);
  const owner = await reprise.api('owner');
  await expectRefusal({ email_verified: false }, 'verified email');
  await expectRefusal({ groups: ['sales'] }, 'no access');
  await expectRefusal({ email: emailOf('owner') }, 'Another member');
  for (const claims of [{ aud: 'another-client' }, { nonce: 'an earlier one' }, { exp: 1 }])
    await expectRefusal(claims, 'did not finish');
  expect((await owner.listMembers({})).items).toHaveLength(1);

  for (const [group, role] of [
    ['sre', 'commander'],
    ['leads', 'approver'],
  ]) {
    await signIn({ groups: [group] });
    await interactive(page);
    await expect(page).toHaveURL(asked);
    await expect(page.getByRole('definition')).toHaveText([email, role!, 'All']);
  }
  await expect(page.getByLabel('New password')).toHaveCount(0);
  await checkPage(page);
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  await expectRefusal({ groups: [] }, 'no access');
  expect((await fetch(`${reprise.url}/api/v1/me`, { headers: { cookie } })).status).toBe(401);
  const { items } = await owner.listAudit({ action: ['member.added', 'member.updated'], limit: 3 });
  expect(items.map(({ details }) => details)).toMatchObject([
    { granted: [], removed: ['approver'] },
    { granted: ['approver'], removed: ['commander'], groups: ['leads'] },
    { granted: ['commander'], issuer: provider.issuer },
  ]);

  await owner.revokeMember({ id: (await owner.listMembers({})).items[0]!.id });
  await expectRefusal({}, 'revoked');
});
