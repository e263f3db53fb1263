import { type Command, Option } from 'commander';
import { wholeNumber } from '@/lib/cli/options';

export function addListFlags(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to show', wholeNumber, 50)
    .addOption(new Option('--all', 'show every match').conflicts('limit'))
    .option('--ids', 'print only the ids');
}
