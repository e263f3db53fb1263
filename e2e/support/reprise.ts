import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'playwright/test';
import { type Client, createClient } from '@/lib/client';
import { keyGrant, memberGrant } from '@/lib/contracts/access';
import { type Role, ROLES } from '@/lib/domain/access/roles';
import { HOST } from '@/lib/server/access/actors/actor';
import { createContext } from '@/lib/server/access/use-case';
import { startReprise as openOnHost } from '@/lib/server/host/main';
import { addMember as admit } from '@/lib/server/manage/members/add-member';
import { issueKey } from '@/lib/server/manage/members/keys';
import { readConfig } from '@/lib/server/platform/runtime/config';
import { createLog } from '@/lib/server/platform/runtime/log';
import { freePort } from '@/test/support/free-port';
import { SHORT_LIVED } from '@/test/support/short-lived';
import { copyNewDataDir } from './data-dir';

const PROGRAM = fileURLToPath(new URL('../../dist/reprise.js', import.meta.url));

export const PASSWORD = 'correct horse battery';

/** One member for each role, and an owner who has them all. */
export type Who = Role | 'owner';

export const emailOf = (who: Who) => `${who}@example.com`;

/** Runs `make` once for each member. */
function perMember<T>(make: (who: Who, roles: readonly Role[]) => Promise<T>) {
  const made = new Map<Who, Promise<T>>();
  return (who: Who) => {
    if (!made.has(who)) made.set(who, make(who, who === 'owner' ? ROLES : [who]));
    return made.get(who)!;
  };
}

/** The built `reprise serve`, on a scratch directory and a free port. */
export async function startReprise(settings: Record<string, string> = {}) {
  const directory = await mkdtemp(join(tmpdir(), 'reprise-e2e-'));
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  await chmod(directory, 0o711);
  await copyNewDataDir(join(directory, 'data'));
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const { PATH, HOME } = process.env;
  const env = {
    PATH,
    HOME,
    NODE_ENV: 'production' as const,
    PORT: String(port),
    REPRISE_DATA_DIR: join(directory, 'data'),
    ...settings,
  };

  let output = '';
  const server = spawn(process.execPath, [...SHORT_LIVED, PROGRAM, 'serve'], { env });
  const exited = once(server, 'exit');
  for (const stream of [server.stdout, server.stderr])
    stream.on('data', (chunk) => (output += String(chunk)));

  let host: ReturnType<typeof openOnHost> | undefined;
  async function stop() {
    await (await host)?.stop();
    server.kill();
    await exited;
    await rm(directory, { recursive: true, force: true, maxRetries: 10 });
  }

  const answers = () =>
    fetch(`${url}/login`).then(
      ({ ok }) => ok,
      () => false,
    );
  try {
    await expect
      .poll(async () => server.exitCode !== null || (await answers()), { timeout: 90_000, intervals: [200] })
      .toBe(true);
    expect(server.exitCode).toBeNull();
  } catch (cause) {
    await stop();
    throw new Error(`Reprise did not start:\n${output}`, { cause });
  }

  async function cli(args: string[], input = '') {
    const command = promisify(execFile)(process.execPath, [...SHORT_LIVED, PROGRAM, ...args, '--json'], {
      env,
    });
    command.child.stdin!.end(input);
    return JSON.parse((await command).stdout);
  }

  // As `member add` and `key create` do it, without a second's start for each.
  const onHost = async (action: string) =>
    createContext(
      (await (host ??= openOnHost(readConfig(env), { log: createLog('silent') }))).services,
      HOST,
      action,
    );

  const addMember = perMember(async (who, roles) =>
    admit(await onHost('member.added'), memberGrant.parse({ email: emailOf(who), roles }), PASSWORD),
  );

  const api = perMember(async (who, roles): Promise<Client> => {
    await addMember(who);
    const { token } = await issueKey(await onHost('key.created'), emailOf(who), keyGrant.parse({ roles }));
    return createClient({ url, token });
  });

  return { url, output: () => output, cli, addMember, api, stop };
}

export type Reprise = Awaited<ReturnType<typeof startReprise>>;
