import { execFileSync, spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';

/** Who PostgreSQL runs as when Reprise runs as root, which PostgreSQL refuses to be. */
export interface Account {
  uid: number;
  gid: number;
}

const CAP_DAC_READ_SEARCH = 1n << 2n;

function lookUp(name: string): Account | undefined {
  const id = (flag: string): number => Number(execFileSync('id', [flag, name], { stdio: 'pipe' }));
  try {
    return { uid: id('-u'), gid: id('-g') };
  } catch {
    return undefined;
  }
}

/** Undefined for an ordinary user, who runs PostgreSQL as themselves. Existing data stays with its owner. */
export function accountFor(cluster: string): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const owner = statSync(cluster, { throwIfNoEntry: false });
  const account = owner && owner.uid !== 0 ? owner : (lookUp('postgres') ?? lookUp('nobody'));
  if (account && process.platform === 'linux') return { uid: account.uid, gid: account.gid };
  throw new Error(
    'PostgreSQL does not run as root, and cannot be given to another user here. Run Reprise as an ordinary user, or set DATABASE_URL.',
  );
}

/**
 * The data and the binaries may lie under a folder that only root can enter. Rather than open that folder to
 * everyone, PostgreSQL keeps the one capability that lets it pass. Containers withhold the read-only one by
 * default and grant the wider one. Without `no_setuid_fixup`, access(2) would ignore either.
 */
function setprivArguments({ uid, gid }: Account): string[] {
  const held = /^CapEff:\s*(\w+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  const capability = BigInt(`0x${held}`) & CAP_DAC_READ_SEARCH ? 'dac_read_search' : 'dac_override';
  return [
    `--reuid=${uid}`,
    `--regid=${gid}`,
    '--clear-groups',
    '--no-new-privs',
    '--securebits=+no_setuid_fixup',
    `--inh-caps=+${capability}`,
    `--ambient-caps=+${capability}`,
  ];
}

/** Starts a PostgreSQL program in its own session, out of reach of Ctrl-C, and without Reprise's secrets. */
export function spawnAs(
  account: Account | undefined,
  program: string,
  args: string[],
  stdio: StdioOptions,
): ChildProcess {
  const { PATH, LD_LIBRARY_PATH, NODE_ENV } = process.env;
  const options = { stdio, cwd: '/', detached: true, env: { PATH, LD_LIBRARY_PATH, NODE_ENV, LC_ALL: 'C' } };
  return account
    ? spawn('setpriv', [...setprivArguments(account), program, ...args], options)
    : spawn(program, args, options);
}

/** Resolves with the exit code, or rejects if the program could not be run at all. */
export function exitOf(child: ChildProcess): Promise<number | null> {
  return new Promise((resolve, reject) => {
    child.once('close', resolve);
    child.once('error', (cause) => {
      const advice =
        child.spawnfile === 'setpriv' ? ' As root, Reprise needs setpriv, which is part of util-linux.' : '';
      reject(new Error(`The embedded PostgreSQL could not be run: ${cause.message}.${advice}`, { cause }));
    });
  });
}
