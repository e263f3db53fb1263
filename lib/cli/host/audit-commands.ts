import type { Command } from 'commander';
import { lazily } from '@/lib/cli/lazily';

/** Not `collect`, as a file's name may hold a comma. */
const eachFile = (file: string, earlier: string[] = []): string[] => [...earlier, file];

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('check the audit trail and the sealed history');
  audit
    .command('verify')
    .description('check the whole chain and every event and attempt, and name what is wrong')
    .option(
      '--checkpoint <file>',
      'also check against one that was kept elsewhere; repeat for each',
      eachFile,
    )
    .option('--payloads', 'also decrypt every payload and compare it with its hash')
    .action(lazily(() => import('./audit-verify')));
  audit
    .command('checkpoint')
    .description('print a signed checkpoint, to keep somewhere else')
    .action(lazily(() => import('./audit-checkpoint')));
}
