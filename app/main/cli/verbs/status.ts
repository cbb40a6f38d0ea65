import type { Command } from 'commander';
import { print } from '../output';
import { withDoforu } from '../session';
import { statusText } from '../status-text';
import { JSON_OPTION, verb, type VerbOptions } from '../verb';

export function register(program: Command): void {
  verb(program, 'status', 'show the file in use and the state of each server')
    .option(...JSON_OPTION)
    .action((options: VerbOptions) =>
      withDoforu({ ...options, reportsConfig: true }, async (call) =>
        print(options, await call('status', {}), statusText),
      ),
    );
}
