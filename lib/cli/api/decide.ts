import type { Command } from 'commander';
import { connect } from '@/lib/cli/connect';
import { type OutputOptions, printNotice } from '@/lib/cli/output';
import { printSelection } from './selection-text';

interface Options extends OutputOptions {
  digest: string;
  comment?: string;
}

/** Both `approve` and `reject`. */
export async function run(id: string, options: Options, command: Command): Promise<void> {
  const { digest, comment } = options;
  const decide = connect()[command.name() === 'approve' ? 'approveSelection' : 'rejectSelection'];
  const selection = await decide({ id, digest, comment });
  printSelection(options, selection);
  if (!options.json && selection.status === 'approved')
    printNotice(`\nA commander runs:\n  reprise execute ${id} --digest ${selection.digest}`);
}
