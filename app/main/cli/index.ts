#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../../package.json';
import { toProblem } from '../contract/problems';
import { warn } from './output';

// A file is named after its verb, so that a run loads only the verb that it needs.
const verbs = import.meta.glob<{ register(program: Command): void }>(['./verbs/*.ts', '!./verbs/*.test.ts']);

async function main(args: string[]): Promise<void> {
  const program = new Command('doforu').description(description).version(version).enablePositionalOptions();
  const [first] = args;
  const noVerb = first === undefined || (first.startsWith('-') && !/^(-h|--help|-V|--version)$/.test(first));
  const words = noVerb ? ['window', ...args] : args;
  const named = verbs[`./verbs/${words[0]}.ts`];
  for (const load of named ? [named] : Object.values(verbs)) (await load()).register(program);
  await program.parseAsync(words, { from: 'user' });
}

// A reader such as `head` has seen enough. The watchdog ends any server.
process.stdout.on('error', () => process.exit());

main(process.argv.slice(2)).catch((error: unknown) => {
  warn(toProblem(error).message);
  process.exitCode = 1;
});
