import type { Command } from 'commander';
import { print, say } from '../output';
import { withDoforu } from '../session';
import { JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  const secret = program.command('secret').description('keep values for ${secret:NAME} in the system keychain');

  verb(secret, 'set <name>', 'store a value, typed at a hidden prompt or piped in').action(
    (name: string, options: VerbOptions) =>
      withDoforu(options, async (call) => {
        const { unavailable } = await call('listSecrets', {});
        if (unavailable) throw new Error(unavailable.message);
        const { readSecret } = await import('../secret-input');
        await call('setSecret', { name, value: await readSecret(`Value of ${name}:`) });
        say(`Stored. Use it in mcp.json as \${secret:${name}}.`);
      }),
  );

  verb(secret, 'list', 'show the names of the stored values')
    .option(...JSON_OPTION)
    .action(async (options: VerbOptions) => {
      const { names, unavailable } = await withDoforu(options, (call) => call('listSecrets', {}));
      if (unavailable) throw new Error(unavailable.message);
      print(options, { names }, () => names.join('\n') || 'No secrets yet. Add one with: doforu secret set NAME');
    });

  verb(secret, 'remove <name>', 'delete a stored value').action(async (name: string, options: VerbOptions) => {
    await withDoforu(options, (call) => call('removeSecret', { name }));
    say(`Removed ${name}.`);
  });
}
