import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { packageRoot } from '@/lib/server/platform/package-root';

const RULE = '@typescript-eslint/no-restricted-imports';
const eslint = new ESLint({
  cwd: packageRoot,
  overrideConfig: tseslint.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => ruleId === RULE,
});

async function complaints(filePath: string, code: string) {
  const [result] = await eslint.lintText(code, { filePath });
  return result!.messages.map(({ ruleId }) => ruleId);
}

test.each([
  ['app/(console)/page.tsx', '@/lib/client', '@/lib/server/main'],
  ['components/ui/a.tsx', '@/lib/domain/a', '../../lib/server/platform/a'],
  ['lib/cli/a.ts', '@/lib/client', '@/lib/server/main'],
  ['lib/client/a.ts', '@/lib/contracts/a', '@/lib/cli/a'],
  ['lib/contracts/a.ts', '@/lib/domain/a', '@/lib/client'],
  ['lib/domain/a.ts', 'node:crypto', 'node:fs/promises'],
  ['lib/receiver/a.ts', '@/lib/schemes/a', '@/lib/server/platform/a'],
  ['lib/cli/host/a.ts', '@/lib/server/main', '@/components/a'],
  ['lib/server/http/a.ts', '@/lib/server/recovery/a', '@/lib/cli/a'],
  ['lib/server/recovery/a.ts', '@/lib/server/audit/a', '@/lib/server/worker/a'],
  ['lib/server/access/a.ts', '@/lib/server/platform/a', '@/lib/server/recovery/a'],
  ['lib/server/platform/a.ts', '@/lib/domain/a', '@/lib/server/access/a'],
])('%s may import %s, but not %s', async (file, allowed, forbidden) => {
  expect(await complaints(file, `import { a } from '${allowed}';`)).toEqual([]);
  expect(await complaints(file, `import { a } from '${forbidden}';`)).toEqual([RULE]);
});

test('types may cross any line', async () => {
  expect(await complaints('app/page.tsx', "import type { A } from '@/lib/server/main';")).toEqual([]);
});
