import type { Command } from 'commander';
import { say } from '../output';
import { withDoforu } from '../session';
import { verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'disable <server>', 'switch a server off, and keep its entry').action(
    async (name: string, options: VerbOptions) => {
      await withDoforu(options, (call) => call('setEnabled', { name, enabled: false }));
      say(`Disabled ${name}.`);
    },
  );
}
