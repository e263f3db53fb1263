import { nameOfInput, readInput } from '@/lib/cli/api/read-input';
import { connect } from '@/lib/cli/connect';
import { type OutputOptions, printNotice, printResult } from '@/lib/cli/output';
import type { ErasureSubject } from '@/lib/contracts/erasure';
import { describeTally, printReceipt } from './receipt';

interface Options extends OutputOptions {
  entityKey?: string;
  field?: string;
  value?: string;
  everything?: boolean;
  tenant?: string;
  confirm?: boolean;
  reference?: string;
}

const MAX_VALUE_BYTES = 1024 * 1024;

/** Standard input keeps the value out of the shell's history. */
async function valueOf(given: string | undefined): Promise<string | undefined> {
  if (given !== '-') return given;
  const value = new TextDecoder().decode(await readInput(given, MAX_VALUE_BYTES)).replace(/[\r\n]+$/, '');
  if (/[\r\n]/.test(value)) throw new Error(`Give one value on ${nameOfInput(given)}: it has several lines.`);
  return value;
}

async function subjectOf({ entityKey, field, value, everything, tenant }: Options): Promise<ErasureSubject> {
  if (everything) return { by: 'tenant', tenant };
  if (entityKey !== undefined) return { by: 'entity_key', tenant, value: await valueOf(entityKey) };
  if (field !== undefined) return { by: 'field', tenant, field, value: await valueOf(value) };
  throw new Error('Say what to erase: --entity-key, --field with --value, or --tenant with --everything.');
}

export async function run(options: Options): Promise<void> {
  const { confirm, reference } = options;
  const subject = await subjectOf(options);
  const api = connect();
  if (!confirm) {
    const preview = await api.previewErasure(subject);
    printResult(options, preview, describeTally(preview));
    if (preview.estimated) printNotice('These figures are estimated from a sample.');
    printNotice('Nothing was erased. To erase, add --confirm and --reference.');
    return;
  }
  if (reference === undefined) throw new Error("--confirm needs --reference, such as the request's ticket.");
  await printReceipt(api, await api.startErasure({ ...subject, reference }), options);
}
