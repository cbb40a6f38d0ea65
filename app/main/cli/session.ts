import { callThrough } from '../contract/call';
import type { Call } from '../contract/commands';
import { processHost } from '../core/system/process-host';
import { findOwner } from '../http/link';
import { table, warn } from './output';
import { confirm } from './prompt';
import type { VerbOptions } from './verb';
import { ifItRuns, requireNamedFile, wantedFile } from './wanted-file';

/**
 * Runs `work` against the owner, or else against a core of its own that starts only the servers it needs.
 * A verb that `reportsConfig` prints the problems of the file itself, a missing one included.
 */
export async function withDoforu<Result>(
  options: VerbOptions & { reportsConfig?: boolean },
  work: (call: Call, session: { attached: boolean }) => Promise<Result>,
): Promise<Result> {
  if (!options.reportsConfig) requireNamedFile(options);
  const host = processHost();
  const wanted = wantedFile(host, options);
  const flagMissing = options.mcpConfig && wanted.source !== 'flag';
  const link = flagMissing ? undefined : await ifItRuns((await findOwner(host.home)).link, wanted);
  if (link || !options.reportsConfig) for (const { message } of wanted.problems) warn(message);
  if (link) return work(callThrough(link.dispatch), { attached: true }).finally(() => link.close());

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
