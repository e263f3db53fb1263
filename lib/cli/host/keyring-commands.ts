import type { Command } from 'commander';
import { lazily } from '@/lib/cli/lazily';

export function addKeyringCommands(program: Command): void {
  const masterKey = program.command('master-key').description('replace the master key, with no downtime');
  masterKey
    .command('rotate')
    .description(
      'wrap the keys with a new master key: the one in REPRISE_NEW_MASTER_KEY, or a generated key file',
    )
    .action(lazily(() => import('./master-key')));
  masterKey
    .command('finish')
    .description('stop accepting the old master key, once every process has the new one')
    .action(lazily(() => import('./master-key')));

  const keyring = program.command('keyring').description('the keys that the master key wraps');
  keyring
    .command('status')
    .description('show the keys, and which master key each running process has')
    .action(lazily(() => import('./keyring-status')));
  keyring
    .command('renew')
    .description('bring in new data, session and signing keys; this signs everyone out')
    .action(lazily(() => import('./keyring-renew')));
}
