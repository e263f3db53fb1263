import type { Command } from 'commander';

export function addApiCommands(program: Command): void {
  program.helpCommand(true);
}
