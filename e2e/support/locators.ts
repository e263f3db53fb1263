import type { Page } from 'playwright/test';

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

/** The text of a snippet or payload, once it appears. */
export const shown = (page: Page, name: string) => page.getByRole('group', { name, exact: true }).innerText();
