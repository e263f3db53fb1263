import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from 'playwright/test';

const WCAG_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
export const PHONE = { width: 390, height: 844 };

/** The only rules whose result a theme can change. */
const ABOUT_COLOUR = ['color-contrast', 'link-in-text-block'];

async function axeFor(page: Page) {
  if (page.frames().length > 1) return new AxeBuilder({ page });
  // The legacy mode is quicker, but does not look into frames. Left alone, it loads axe's megabyte twice for each check.
  const isLoaded = await page.evaluate(() => 'axe' in window);
  return new AxeBuilder({ page, axeSource: isLoaded ? ';' : undefined }).setLegacyMode();
}

async function violations(page: Page, colorScheme: 'dark' | 'light') {
  const axe = (await axeFor(page)).options({ resultTypes: ['violations'] });
  const { violations } = await (
    colorScheme === 'light' ? axe.withTags(WCAG_AA) : axe.withRules(ABOUT_COLOUR)
  ).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ''}`),
  );
}

/** What is on screen meets WCAG 2 AA in both themes, and does not scroll sideways on a phone. */
export async function checkPage(page: Page) {
  const wide = page.viewportSize()!;
  // A toast that is fading out has, for a moment, no contrast.
  await page.emulateMedia({ reducedMotion: 'reduce' });
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await violations(page, colorScheme), `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
  await page.setViewportSize(PHONE);
  const overflow = () =>
    (page.frames().at(-1) ?? page).evaluate(() => {
      const dialogs = [...document.querySelectorAll('[role=dialog]')];
      return Math.max(
        ...[document.documentElement, ...dialogs].map((box) => box.scrollWidth - box.clientWidth),
      );
    });
  await expect.poll(overflow, `${page.url()} scrolls sideways on a phone`).toBe(0);
  await page.setViewportSize(wide);
}
