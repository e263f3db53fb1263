import { facts } from '@/lib/cli/api/table';
import { connect } from '@/lib/cli/connect';
import { type OutputOptions, printNotice, printResult } from '@/lib/cli/output';

export async function run(
  options: OutputOptions & { class?: string[]; evidenceDays?: number },
): Promise<void> {
  const { class: classes, evidenceDays: evidence_days } = options;
  if (!classes && evidence_days === undefined)
    throw new Error('Name the change with --class or --evidence-days.');
  const effect = await connect().previewRetention({ classes, evidence_days });
  const text = facts({
    'Payloads purged': effect.payloads,
    'Records purged': effect.records,
    'Due, and still kept': effect.kept,
    'Incidents no longer kept': effect.incidents,
  });
  printResult(options, effect, text);
  if (effect.estimated) printNotice('These figures are estimated from a sample.');
}
