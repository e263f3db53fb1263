/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter's pattern. */
import { type BrowserContext, test as base, expect, type Page } from 'playwright/test';
import { type Consumer, startConsumer } from './consumer';
import { emailOf, PASSWORD, type Reprise, startReprise, type Who } from './reprise';

interface Fixtures {
  /** A new, empty installation. */
  reprise: Reprise;
  consumer: Consumer;
  /** Lets errors that match pass, such as the browser's note of a refusal that the test asks for. */
  allowErrors: (pattern: RegExp) => void;
  /** A page in a browser of its own, signed out. */
  visit: (address: string) => Promise<Page>;
  /** A page in a browser of its own, signed in through the form and shown `address`. */
  signIn: (who: Who, address?: string) => Promise<Page>;
}

export async function fillSignIn(page: Page, email: string, password = PASSWORD) {
  const submit = page.getByRole('button', { name: 'Sign in' });
  await expect(submit).toBeEnabled();
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await submit.click();
}

export const test = base.extend<Fixtures & { allowedErrors: RegExp[] }>({
  reprise: async ({}, use, testInfo) => {
    const reprise = await startReprise();
    await use(reprise);
    await reprise.stop();
    if (testInfo.status !== testInfo.expectedStatus)
      await testInfo.attach('server', { body: reprise.output() });
  },

  consumer: async ({}, use) => {
    const consumer = await startConsumer();
    await use(consumer);
    await consumer.stop();
  },

  allowedErrors: ({}, use) => use([]),

  allowErrors: ({ allowedErrors }, use) => use((pattern) => allowedErrors.push(pattern)),

  visit: async ({ browser, reprise, allowedErrors }, use) => {
    const contexts: BrowserContext[] = [];
    const errors: string[] = [];
    await use(async (address) => {
      const context = await browser.newContext({ baseURL: reprise.url });
      contexts.push(context);
      context.on('weberror', (error) => errors.push(String(error.error())));
      context.on('console', (message) => {
        if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
      });
      const page = await context.newPage();
      await page.goto(address);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    const unexpected = errors.filter((error) => !allowedErrors.some((pattern) => pattern.test(error)));
    expect(unexpected, 'errors in the browser’s console').toEqual([]);
  },

  signIn: ({ reprise, visit }, use) =>
    use(async (who, address = '/') => {
      await reprise.addMember(who);
      const page = await visit(address);
      await fillSignIn(page, emailOf(who));
      await expect(page.getByRole('navigation', { name: 'Main' })).toBeAttached();
      await interactive(page);
      return page;
    }),
});

/** Waits until a page that was loaded afresh answers clicks. */
export async function interactive(page: Page) {
  await expect(page.locator('main[data-ready]')).toBeAttached();
}

/** `page.goto`, for a page that the test then uses. */
export async function open(page: Page, address: string) {
  await page.goto(address);
  await interactive(page);
}

export { expect };
