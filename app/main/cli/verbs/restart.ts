import type { Command } from 'commander';
import { count, print } from '../output';
import { approveCommands, withDoforu } from '../session';
import { troubleText } from '../status-text';
import { APPROVE_OPTION, JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'restart <server>', 'start a server afresh, and say how that went')
    .option(...JSON_OPTION)
    .option(...APPROVE_OPTION)
    .action((name: string, options: VerbOptions) =>
      withDoforu(options, async (call) => {
        await approveCommands(call, options);
        await call('restart', { name });
        for (const server of (await call('doctor', { name })).servers) {
          const outcome = `${name} is ${server.state}, with ${count(server.tools, 'tool')}.`;
          print(options, server, () => [...(server.problem ? [] : [outcome]), ...troubleText(server)].join('\n'));
          if (server.problem) process.exitCode = 1;
        }
      }),
    );
}
