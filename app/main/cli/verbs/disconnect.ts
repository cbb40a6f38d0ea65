import type { Command } from 'commander';
import type { ClientId } from '../../contract/client-ids';
import { applyPlan, clientArgument, YES_OPTION } from '../client-plan';
import { withDoforu } from '../session';
import { JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'disconnect', 'give a client its servers back, in its own format')
    .addArgument(clientArgument('[client]', 'without one, every connected client'))
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action((client: ClientId | undefined, options: VerbOptions) =>
      withDoforu(options, async (call) =>
        applyPlan(call, await call('planDisconnect', { client }), options, {
          movedLabel: 'Goes back to the client',
          done: 'Disconnected. Restart the client; `doforu undo` takes this back.',
        }),
      ),
    );
}
