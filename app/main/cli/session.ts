import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { callThrough } from '../contract/call';
import type { Call } from '../contract/commands';
import { processHost } from '../core/system/process-host';
import { findOwner } from '../http/link';
import { table, warn } from './output';
import { confirm } from './prompt';
import type { VerbOptions } from './verb';

const identity = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

/** Whether the Doforu behind `call` runs the file that this command asks for, if it asks for one. */
export async function runsFile(call: Call, { mcpConfig }: VerbOptions): Promise<boolean> {
  const wanted = mcpConfig ?? process.env.MCP_CONFIG_PATH;
  return !wanted || identity((await call('status', {})).config.path) === identity(wanted);
}

/** Runs `work` against the owner, or else against a core of its own that starts only the servers it needs. */
export async function withDoforu<Result>(
  options: VerbOptions,
  work: (call: Call, session: { attached: boolean }) => Promise<Result>,
): Promise<Result> {
  const host = processHost();
  const { link } = await findOwner(host.home);
  try {
    const call: Call | undefined = link && callThrough(link.dispatch);
    if (call && (await runsFile(call, options))) return await work(call, { attached: true });
  } finally {
    link?.close();
  }

  const { createCore } = await import('../core');
  const core = await createCore(host, { file: options.mcpConfig, cwd: process.cwd(), onDemand: true });
  try {
    return await work(callThrough(core.dispatch), { attached: false });
  } finally {
    await core.close();
  }
}

/** For verbs that start servers: gets the user's word on the commands of a working-directory file. */
export async function approveCommands(call: Call, { yes }: VerbOptions): Promise<void> {
  const { approval, path } = (await call('status', {})).config;
  if (!approval) return;
  if (!yes) warn(`${path} would run:\n${table(approval.commands.map(({ name, target }) => ['', name, target]))}`);
  if (yes || (await confirm('Run these commands?'))) await call('approveConfig', { hash: approval.hash });
  else warn('Nothing in it starts until you approve it, here with --yes or in the window.');
}
