import type { ChildProcess } from 'node:child_process';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { toProblem, type Problem } from '../../contract/problems';
import { warn } from '../output';
import { problemLines, runSetting, STOP_SIGNALS } from '../run-setting';
import { verb, type VerbOptions } from '../verb';

interface RunOptions extends VerbOptions {
  mcp?: string;
  allow?: string[];
  deny?: string[];
  strict?: boolean;
}

const collect = (patterns: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...patterns.split(',').map((pattern) => pattern.trim()),
];
const report = (problem: Problem): void => warn(problemLines(problem).join('\n'));

function forwardSignals(child: ChildProcess): void {
  // A terminal sends Ctrl-C and Ctrl-\ to the command too, and many programs take a second one as "abort now".
  const fromKeyboard = [0, 1, 2].some(isatty) ? ['SIGINT', 'SIGQUIT'] : [];
  for (const signal of STOP_SIGNALS) if (!fromKeyboard.includes(signal)) process.on(signal, () => child.kill(signal));
}

async function run(command: string[], { mcpConfig, mcp = mcpConfig, allow, deny, strict }: RunOptions): Promise<void> {
  if (!mcp) throw new Error('Name the file of servers: doforu run --mcp FILE -- COMMAND');
  const setting = runSetting(strict);
  const { runCommand, signalStatus } = await import('../../core/runs/run-command');
  try {
    process.exitCode = await runCommand(setting, { mcp, allow, deny, warn: report, onStart: forwardSignals }, command);
  } catch (error) {
    report(toProblem(error));
    process.exitCode = setting.signal.aborted ? signalStatus(setting.signal.reason) : 1;
  }
}

export function register(program: Command): void {
  verb(program, 'run <command...>', 'run a command with the servers of one file, and end them afterwards')
    .usage('--mcp <file> [options] -- <command...>')
    .passThroughOptions()
    .option('--mcp <file>', 'the servers to start, and no others')
    .option('--allow <pattern>', 'offer only tools that match, such as "mcp__github__get_*"; repeatable', collect)
    .option('--deny <pattern>', 'hide the tools that match; repeatable, and wins over --allow', collect)
    .option('--strict', 'stop before the command if a server fails or a variable is unset')
    .action(run);
}
