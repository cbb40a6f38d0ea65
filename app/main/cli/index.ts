#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../../package.json';
import { toProblem } from '../contract/problems';
import { exitSoon } from './exit';
import { warn } from './output';
import { evidenceLines } from './status-text';

// A file is named after its verb, so that a run loads only the verb that it needs.
const verbs = import.meta.glob<{ register(program: Command): void }>(['./verbs/*.ts', '!./verbs/*.test.ts']);

/** Options may come before the verb, and with no verb they are the window's. */
function verbFirst(args: string[]): string[] {
  if (/^(-h|--help|-V|--version)$/.test(args[0] ?? '')) return args;
  const isValue = (at: number): boolean => /^--(mcp-config|port|inline)$/.test(args[at - 1] ?? '');
  const at = args.findIndex((word, index) => !word.startsWith('-') && !isValue(index));
  return at < 0 ? ['window', ...args] : [args[at]!, ...args.toSpliced(at, 1)];
}

async function main(words: string[]): Promise<void> {
  const program = new Command('doforu').description(description).version(version).enablePositionalOptions();
  const named = verbs[`./verbs/${words[0]}.ts`];
  for (const load of named ? [named] : Object.values(verbs)) (await load()).register(program);
  await program.parseAsync(words, { from: 'user' });
}

// A reader such as `head` has seen enough. The watchdog ends any server.
process.stdout.on('error', exitSoon);

main(verbFirst(process.argv.slice(2))).catch((error: unknown) => {
  const problem = toProblem(error);
  warn([problem.message, ...evidenceLines(problem)].join('\n'));
  process.exitCode = 1;
});
