import { Command } from 'commander';
import { Refusal } from '@/lib/domain/refusal';
import { version } from '@/package.json';
import { addApiCommands } from './api/commands';
import { addErasureCommands } from './erasure/commands';
import { addEvidenceCommands } from './evidence/commands';
import { addHostCommands } from './host/commands';
import { addImportCommands } from './imports/commands';
import { oneLine, printNotice, watchOutput } from './output';

function addJsonOption(command: Command): void {
  if (command.commands.length === 0) command.option('--json', 'print the bare result as JSON');
  command.commands.forEach(addJsonOption);
}

/** The API's message may quote outside text. */
function describe(error: unknown): string {
  if (error instanceof Refusal) return `${oneLine(error.message)} (${error.code})`;
  return error instanceof Error ? error.message : String(error);
}

const program = new Command('reprise')
  .description('A self-hosted webhook gateway and recovery console')
  .version(version);
addHostCommands(program);
addApiCommands(program);
addImportCommands(program);
addEvidenceCommands(program);
addErasureCommands(program);
addJsonOption(program);

watchOutput();
try {
  await program.parseAsync();
} catch (error) {
  printNotice(`error: ${describe(error)}`);
  process.exitCode = 1;
}
