import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runIfStale } from './step';

test('a step runs again only after a change, a lost output or a failure', async () => {
  const root = mkdtempSync(join(tmpdir(), 'reprise-step-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [sources, output] = [join(root, 'sources'), join(root, 'output')];
  const run = vi.fn(() => writeFileSync(output, ''));
  async function ran() {
    run.mockClear();
    await runIfStale({ name: 'example', inputs: [sources], outputs: [output], run }, root);
    return run.mock.calls.length > 0;
  }
  mkdirSync(sources);
  writeFileSync(join(sources, 'a.ts'), 'one');
  expect(await ran()).toBe(true);

  writeFileSync(join(sources, 'a.ts'), 'one');
  writeFileSync(join(sources, 'a.test.ts'), 'tests are not built');
  expect(await ran()).toBe(false);

  rmSync(output);
  expect(await ran()).toBe(true);

  writeFileSync(join(sources, 'a.ts'), 'two');
  run.mockImplementationOnce(() => {
    throw new Error('half written');
  });
  await expect(ran()).rejects.toThrow('half written');
  writeFileSync(join(sources, 'a.ts'), 'one');
  expect(await ran()).toBe(true);
});
