import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { ROUTE_NAMES } from '@/lib/contracts/routes';
import { openApiDocument } from '@/lib/server/http/openapi';
import { referencePage } from '@/lib/server/http/reference';
import { chromiumArgs, chromiumPath } from '../support/chromium';
import { startTestReprise } from '../support/reprise';

test('a browser shows every operation, styled, from one request and with no key', async () => {
  const address = `${(await startTestReprise({ worker: false })).url}/api/v1/docs`;
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: chromiumArgs });
  onTestFinished(() => browser.close());
  const page = await (
    await browser.newContext({ colorScheme: 'dark', viewport: { width: 375, height: 700 } })
  ).newPage();
  const requests: string[] = [];
  const complaints: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  const response = await page.goto(address);

  expect(response!.headers()['content-security-policy']).toMatch(
    /^default-src 'none'; style-src 'sha256-[^']+';/,
  );
  expect({ requests, complaints }).toEqual({ requests: [address], complaints: [] });
  const seen = await page.evaluate(() => ({
    background: getComputedStyle(document.body).backgroundColor,
    width: document.documentElement.scrollWidth,
    ids: [...document.querySelectorAll('[id]')].map(({ id }) => id),
    links: [...document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]')].map(({ hash }) => hash.slice(1)),
  }));
  expect(seen).toMatchObject({ background: 'rgb(11, 11, 13)', width: 375 });
  expect(seen.ids).toEqual(expect.arrayContaining([...ROUTE_NAMES, 'receiveWebhook', ...seen.links]));
  expect(await page.locator('#startRun').innerText()).toMatch(
    /selection_id sel_ id required.*canary integer\s+1 to 100. By default 10./s,
  );

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).include(['nav']).include(['#startRun']).analyze();
    expect(violations).toEqual([]);
  }
});

test("the document's text stays text", async () => {
  const document = openApiDocument('https://reprise.example.com');
  document.paths['/runs']!.get!.summary = '<b> and `<i>`';
  expect(String(await referencePage(document))).toContain('&lt;b&gt; and <code>&lt;i&gt;</code>');
});
