import type { Command } from 'commander';
import { lazily } from '@/lib/cli/lazily';

export function addUpkeepCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the configuration, the database, the disk, the keys and the clock')
    .action(lazily(() => import('./doctor')));
  program
    .command('backup')
    .description('write a consistent backup, while Reprise goes on running')
    .requiredOption('-o, --output <file>', 'such as reprise-backup.zip')
    .action(lazily(() => import('./backup')));
  program
    .command('restore <file>')
    .description('load a backup into a new data directory or database, with sending paused')
    .option('--receipts <files...>', 'receipts of the erasures since the backup, to apply again')
    .action(lazily(() => import('./restore')));
  program
    .command('reapply-erasures <receipts...>')
    .description('apply erasures again to a restored backup')
    .action(lazily(() => import('./reapply-erasures')));
  program
    .command('resume-sending')
    .description('end the pause that a restore began')
    .action(lazily(() => import('./resume-sending')));
}
