import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  clusterOf,
  isRoot,
  logOf,
  nobody,
  postmasterOf,
  privateDataDir,
  useHolders,
  type Launch,
} from './holders';

const hold = useHolders();
const users: [string, Launch][] = [[isRoot ? 'root' : 'an ordinary user', {}]];
if (isRoot) users.push(['an ordinary user', { user: nobody() }]);

const SAVE = "CREATE TABLE kept AS SELECT 'acknowledged' AS note";
const READ = 'SELECT note FROM kept';
const KEPT = [{ note: 'acknowledged' }];

describe.each(users)('as %s', (_name, launch) => {
  test('processes that start at once share one server, and the last one out stops it', async () => {
    const dataDir = privateDataDir(launch);
    const [last, ...others] = await Promise.all([1, 2, 3, 4].map(() => hold(dataDir, launch)));
    const postmaster = postmasterOf(dataDir);
    await others[0]!.query(SAVE);

    await Promise.all(others.map((holder) => holder.release()));
    expect(await last!.query(READ)).toEqual(KEPT);
    expect(postmasterOf(dataDir)).toBe(postmaster);

    await last!.release();
    expect(postmasterOf(dataDir)).toBeUndefined();
    expect(logOf(dataDir).match(/starting PostgreSQL/g)).toHaveLength(1);
    expect(readdirSync(dataDir)).toEqual(['postgres']);
  });

  test('a server is adopted after kill -9 of Node, and recovered after kill -9 of everything', async () => {
    const dataDir = privateDataDir(launch);
    const first = await hold(dataDir, launch);
    const postmaster = postmasterOf(dataDir)!;
    await first.kill();

    const second = await hold(dataDir, launch);
    expect(postmasterOf(dataDir)).toBe(postmaster);
    await second.query(SAVE);
    const backends = await second.query('SELECT pid FROM pg_stat_activity');
    await second.kill();
    for (const { pid } of [{ pid: postmaster }, ...backends]) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It noticed first, and left by itself.
      }
    }

    const survivors = await Promise.all([hold(dataDir, launch), hold(dataDir, launch)]);
    expect(await survivors[0].query(READ)).toEqual(KEPT);
    await Promise.all(survivors.map((holder) => holder.release()));
    expect(postmasterOf(dataDir)).toBeUndefined();
  });

  test('a server that dies or is told to stop is started again', async () => {
    const dataDir = privateDataDir(launch);
    const holders = await Promise.all([hold(dataDir, launch), hold(dataDir, launch)]);
    await holders[0].query(SAVE);

    for (const signal of ['SIGKILL', 'SIGTERM']) {
      const before = postmasterOf(dataDir)!;
      process.kill(before, signal);
      await expect.poll(() => postmasterOf(dataDir) ?? before).not.toBe(before);
      for (const holder of holders) await expect.poll(() => holder.query(READ)).toEqual(KEPT);
    }
    await Promise.all(holders.map((holder) => holder.release()));
    expect(postmasterOf(dataDir)).toBeUndefined();
  });
});

test('the process that started the server leaves it running for one that joined later', async () => {
  const dataDir = privateDataDir();
  const command = await hold(dataDir);
  const postmaster = postmasterOf(dataDir);
  const serve = await hold(dataDir);
  await command.query(SAVE);
  await command.release();

  expect(await serve.query(READ)).toEqual(KEPT);
  expect(postmasterOf(dataDir)).toBe(postmaster);
});

test('commands that come and go never lose the server under one another', async () => {
  const dataDir = privateDataDir();
  const first = await hold(dataDir);
  await first.query('CREATE TABLE visits (n int)');
  await first.release();

  async function visit(times: number) {
    for (let n = 0; n < times; n++) {
      const holder = await hold(dataDir);
      await holder.query('INSERT INTO visits VALUES (1)');
      await holder.release();
    }
  }
  await Promise.all([visit(4), visit(4), visit(4)]);

  expect(postmasterOf(dataDir)).toBeUndefined();
  expect(await (await hold(dataDir)).query('SELECT count(*)::int FROM visits')).toEqual([{ count: 12 }]);
});

test('Ctrl-C reaches Reprise and not PostgreSQL', async () => {
  const dataDir = privateDataDir();
  const holder = await hold(dataDir);
  await holder.pressCtrlC();
  await holder.query(SAVE);
  expect(logOf(dataDir)).not.toContain('shutdown request');
});

test.runIf(process.platform === 'linux')(
  "a dead server's process id may belong to another program",
  async () => {
    const dataDir = privateDataDir();
    const pidFile = join(clusterOf(dataDir), 'postmaster.pid');
    const first = await hold(dataDir);
    const contents = readFileSync(pidFile, 'utf8');
    await first.release();
    writeFileSync(pidFile, contents.replace(/^\d+/, String(process.pid)));

    expect(await (await hold(dataDir)).query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  },
);

test('a first start that was killed half-way leaves nothing in the way', async () => {
  const dataDir = privateDataDir();
  mkdirSync(join(dataDir, 'postgres.unfinished-abc123/base'), { recursive: true });
  mkdirSync(join(dataDir, 'postgres.starting'));
  utimesSync(join(dataDir, 'postgres.starting'), 0, 0);

  await hold(dataDir);
  expect(readdirSync(dataDir)).toEqual(['postgres']);
});
