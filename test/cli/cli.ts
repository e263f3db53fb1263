import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { packageRoot } from '@/lib/server/platform/runtime/package-root';
import { BRIEFLY_BUSY } from '@/test/support/short-lived';

export type Shell = ReturnType<typeof openShell>;

/** A scratch folder, with the built `reprise` on the PATH. */
export function openShell(variables: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'reprise-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(join(packageRoot, 'dist/reprise.js'), join(cwd, 'reprise'));
  const node = `#!/bin/sh\nexec '${process.execPath}' ${BRIEFLY_BUSY.join(' ')} "$@"\n`;
  writeFileSync(join(cwd, 'node'), node, { mode: 0o755 });
  const env = { NODE_ENV: 'test' as const, PATH: cwd + delimiter + process.env.PATH!, ...variables };

  /** `output` grows while it runs. */
  function start(script: string, input: string | Buffer = '') {
    const child = spawn('bash', ['--norc', '-euo', 'pipefail', '-c', script], { cwd, env });
    onTestFinished(() => void child.kill());
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    return { output, ended: once(child, 'close').then(([code]) => ({ code: code as number, ...output })) };
  }
  const run = (script: string, input?: string | Buffer) => start(script, input).ended;

  async function ok(script: string, input?: string | Buffer) {
    const result = await run(script, input);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }

  return {
    cwd,
    start,
    run,
    ok,
    json: async (script: string, input?: string | Buffer) =>
      JSON.parse((await ok(`${script} --json`, input)).stdout),
    /** What a command that must fail says. */
    async failure(script: string, input?: string | Buffer) {
      const { code, stderr } = await run(script, input);
      expect(code, stderr).toBe(1);
      return stderr;
    },
  };
}

export function shellFor({ url, owner }: { url: string; owner: { token: string } }, variables = {}) {
  return openShell({ REPRISE_URL: url, REPRISE_TOKEN: owner.token, ...variables });
}
