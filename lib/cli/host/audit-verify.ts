import { type OutputOptions, printResult } from '@/lib/cli/output';
import { verifyChain } from '@/lib/server/audit/verify-chain';
import { onHost } from './on-host';

export async function run(options: OutputOptions): Promise<void> {
  const { head, fault } = await onHost('audit.verified', ({ db }) => verifyChain(db));
  if (fault) {
    if (options.json) printResult(options, { ok: false, ...fault }, '');
    throw new Error(`The audit trail is broken at entry ${fault.seq}: ${fault.problem}.`);
  }
  printResult(
    options,
    { ok: true, entries: head.seq, hash: head.hash },
    `The audit trail is whole: ${head.seq} entries, ending in ${head.hash}.`,
  );
}
