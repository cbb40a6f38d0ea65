import type { Command } from 'commander';
import { print } from '../output';
import { approveCommands, withDoforu } from '../session';
import { statusText } from '../status-text';
import { APPROVE_OPTION, JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'doctor', 'wait for every server, and say why any fails; exits 1 if one does')
    .option(...JSON_OPTION)
    .option(...APPROVE_OPTION)
    .action((options: VerbOptions) =>
      withDoforu({ ...options, reportsConfig: true }, async (call) => {
        await approveCommands(call, options);
        const status = await call('doctor', {});
        print(options, status, statusText);
        const { config, servers } = status;
        if (config.problems.length || config.approval || servers.some(({ problem }) => problem)) process.exitCode = 1;
      }),
    );
}
