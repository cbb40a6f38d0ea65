import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { fail, message } from '../../contract/problems';
import { toSpawnable } from '../system/command';
import { agents, isHaiku, providerOf } from './agents';
import { withScope, type RunSetting, type ScopeOptions } from './scoped-run';
import { startFailure } from './start-failure';

/** The status that a shell gives a program which this signal ended. */
export const signalStatus = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

function modelIn(args: string[]): string | undefined {
  return args.find((arg, index) => arg.startsWith('--model=') || args[index - 1] === '--model');
}

/** Runs a command on this process's terminal, with the servers attached if it is an agent. Gives its exit status. */
export function runCommand(
  setting: RunSetting,
  options: ScopeOptions & { onStart(child: ChildProcess): void },
  [name = '', ...ownArgs]: string[],
): Promise<number> {
  return withScope(setting, options, async (context) => {
    const provider = providerOf(name);
    const attached = provider && (await agents[provider].attach(context));
    if (isHaiku(provider, modelIn(ownArgs), context)) options.warn(message('run-haiku'));

    const place = { cwd: setting.cwd, env: { ...context.env, ...attached?.env } };
    const allArgs = [...(attached?.args ?? []), ...ownArgs];
    const { command, args, ...quoting } = toSpawnable(name, allArgs, { ...place, platform: setting.host.platform });
    if (setting.signal.aborted) fail('run-interrupted');
    try {
      const child = spawn(command, args, { ...place, ...quoting, stdio: 'inherit' });
      options.onStart(child);
      const [code, signal] = await once(child, 'exit');
      return code ?? signalStatus(signal);
    } catch (error) {
      const problem = startFailure(name, error);
      options.warn(problem);
      return problem.code === 'run-command-not-found' ? 127 : 126;
    }
  });
}
