import type { Command } from 'commander';
import type { ClientId } from '../../contract/client-ids';
import { applyPlan, clientArgument, YES_OPTION } from '../client-plan';
import { withDoforu } from '../session';
import { JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'connect', 'point a client at Doforu, and move its servers in')
    .addArgument(clientArgument('<client>', 'the client to connect'))
    .option('--profile <name>', 'give it only this profile’s servers')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action((client: ClientId, options: VerbOptions & { profile?: string }) =>
      withDoforu(options, async (call) =>
        applyPlan(call, await call('planConnect', { client, profile: options.profile }), options, {
          movedLabel: 'Moves into Doforu',
          done: 'Connected. Restart the client to use it; `doforu undo` takes this back.',
        }),
      ),
    );
}
