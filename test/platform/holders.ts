import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { findBinaries, packagedDirectory } from '@/lib/server/platform/embedded/binaries';
import { findPostmaster, stopPostmaster } from '@/lib/server/platform/embedded/postmaster';

export const isRoot = process.getuid?.() === 0;

export function nobody() {
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

export const clusterOf = (dataDir: string) => join(dataDir, 'postgres');
export const postmasterOf = (dataDir: string) => findPostmaster(clusterOf(dataDir))?.pid;
export const logOf = (dataDir: string) => readFileSync(join(clusterOf(dataDir), 'server.log'), 'utf8');

export interface Launch {
  user?: { uid: number; gid: number };
  /** A folder of PostgreSQL binaries to put first on PATH. */
  binaries?: string;
  /** A command to start Node through. */
  through?: string[];
}

/** A data directory that does not exist yet, inside a folder that only its user can enter. */
export function privateDataDir({ user }: Launch = {}, name = 'data') {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-home-')));
  if (user) chownSync(home, user.uid, user.gid);
  const dataDir = join(home, name);
  onTestFinished(async () => {
    await stopPostmaster(clusterOf(dataDir));
    rmSync(home, { recursive: true, force: true });
  });
  return dataDir;
}

/** Builds holder-process.ts where any user can run it, wherever the project and Node are installed. */
export function useHolders() {
  const kit = mkdtempSync(join(tmpdir(), 'reprise-holder-'));
  const node = isRoot ? join(kit, 'node') : process.execPath;
  let defaultBinaries: string;

  beforeAll(async () => {
    chmodSync(kit, 0o755);
    if (isRoot) cpSync(process.execPath, node);
    defaultBinaries = await findBinaries();
    if (isRoot && defaultBinaries === (await packagedDirectory())) {
      defaultBinaries = copyInstall(defaultBinaries, join(kit, 'postgresql'));
    }
    await build({
      entryPoints: [join(import.meta.dirname, 'holder-process.ts')],
      outfile: join(kit, 'holder.mjs'),
      bundle: true,
      platform: 'node',
      format: 'esm',
      banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    });
  });
  afterAll(() => rmSync(kit, { recursive: true, force: true }));

  return async function hold(
    dataDir: string,
    { user, binaries = defaultBinaries, through = [] }: Launch = {},
  ) {
    const [program, ...args] = [...through, node, join(kit, 'holder.mjs'), dataDir];
    const env = { ...process.env, PATH: [binaries, process.env.PATH].join(delimiter) };
    const child = spawn(program, args, {
      ...user,
      env,
      cwd: kit,
      detached: true,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    const kill = async () => {
      child.kill('SIGKILL');
      await exited;
    };
    onTestFinished(kill);

    const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
    async function next() {
      const message = JSON.parse((await replies.next()).value);
      if (message.error) throw new Error(message.error);
      return message;
    }

    return {
      url: (await next()).url as string,
      kill,
      async query(sql: string): Promise<any[]> {
        child.stdin.write(`${sql}\n`);
        return (await next()).rows;
      },
      /** What a terminal does on Ctrl-C: it signals the whole process group. */
      async pressCtrlC() {
        process.kill(-child.pid!, 'SIGINT');
        await next();
      },
      async release() {
        child.stdin.end();
        const [code] = await exited;
        if (code !== 0) throw new Error(`The holder exited with ${code}.`);
      },
    };
  };
}

/** Copies a self-contained PostgreSQL, given its bin folder, and returns the copy's bin folder. */
export function copyInstall(binaries: string, to: string) {
  cpSync(join(binaries, '..'), to, { recursive: true, verbatimSymlinks: true });
  return join(to, 'bin');
}
