import { Command } from 'commander';
import { version } from '@/package.json';
import { addApiCommands } from './api/commands';
import { addEvidenceCommands } from './evidence/commands';
import { addHostCommands } from './host/commands';
import { printNotice } from './output';

function addJsonOption(command: Command): void {
  if (command.commands.length === 0) command.option('--json', 'print the bare result as JSON');
  command.commands.forEach(addJsonOption);
}

const program = new Command('reprise')
  .description('A self-hosted webhook gateway and recovery console')
  .version(version);
addHostCommands(program);
addApiCommands(program);
addEvidenceCommands(program);
addJsonOption(program);

try {
  await program.parseAsync();
} catch (error) {
  printNotice(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
