import type { Command } from 'commander';
import { say } from '../output';
import { withDoforu } from '../session';
import { verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'enable <server>', 'switch a server on').action(async (name: string, options: VerbOptions) => {
    await withDoforu(options, (call) => call('setEnabled', { name, enabled: true }));
    say(`Enabled ${name}.`);
  });
}
