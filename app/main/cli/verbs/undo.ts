import type { Command } from 'commander';
import type { ClientId } from '../../contract/client-ids';
import { applyPlan, clientArgument, YES_OPTION } from '../client-plan';
import { withDoforu } from '../session';
import { JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'undo', 'take back the last change to a client’s file')
    .addArgument(clientArgument('[client]', 'without one, the client that was changed last'))
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action((client: ClientId | undefined, options: VerbOptions) =>
      withDoforu(options, async (call) => {
        // It only reverses a diff that the user has accepted, so a script is not held up for an answer.
        const yes = options.yes ?? !process.stdin.isTTY;
        await applyPlan(call, await call('planUndo', { client }), { ...options, yes }, { done: 'Undone.' });
      }),
    );
}
