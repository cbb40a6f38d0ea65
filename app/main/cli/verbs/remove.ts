import type { Command } from 'commander';
import { say } from '../output';
import { withDoforu } from '../session';
import { verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'remove <server>', 'delete a server from mcp.json').action(
    async (name: string, options: VerbOptions) => {
      await withDoforu(options, (call) => call('removeServer', { name }));
      say(`Removed ${name}. The Config page has a backup that still holds it.`);
    },
  );
}
