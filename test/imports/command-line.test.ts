import { expect, test } from 'vitest';
import { shellFor } from '../cli/cli';
import { addEndpoint } from '../support/scenarios';
import { GITHUB_TOKEN, githubEvent, REPO_HOOK } from './providers';
import { minutesAgo, withHistory } from './support';

test('missed events are found, imported and selected from the command line', async () => {
  const { reprise, provider, source } = await withHistory('github', { access: { token: 'expired' } });
  await addEndpoint(reprise, { source_ids: [source.id] });
  provider.sent = [githubEvent(minutesAgo(30))];
  const shell = shellFor(reprise);
  const find = `reprise missed find ${source.id} --from 2h --incident INC-1`;
  expect(await shell.failure(find)).toContain('error: GitHub answered 401');

  const access = `reprise missed access ${source.id} --hook ${REPO_HOOK} --every never --token-file -`;
  expect(await shell.json(access, `\uFEFF${GITHUB_TOKEN}\r\n`)).toMatchObject({ has_token: true });
  const { id, counts } = await shell.json(find);
  expect(counts.missing).toBe(1);
  expect((await shell.ok(`reprise missed events ${id} --state missing`)).stdout).toContain(
    provider.sent[0]!.id,
  );

  const { stdout, stderr } = await shell.ok(`reprise missed import ${id} --reason Lost`);
  expect(stdout).toContain('0 missing, 1 imported');
  const select = /reprise select .*/.exec(stderr)![0].replace('--max-count N', '--max-count 10');
  expect((await shell.json(select)).count).toBe(1);
  expect((await shell.ok(`reprise missed list ${source.id}`)).stdout).toContain(id);
});
