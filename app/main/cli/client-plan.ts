import { Argument } from 'commander';
import { clientIds } from '../contract/client-ids';
import type { Call } from '../contract/commands';
import type { ClientPlan } from '../contract/commands/clients';
import { print, say, warn } from './output';
import { confirm } from './prompt';
import type { VerbOptions } from './verb';

export const YES_OPTION = ['-y, --yes', 'write the changes without asking'] as const;

export const clientArgument = (usage: string, description: string): Argument =>
  new Argument(usage, description).choices(clientIds);

function planText({ files, moved, gained, kept, notes }: ClientPlan, movedLabel: string): string {
  return [
    ...files.map(({ diff }) => diff),
    ...(moved.length > 0 ? [`${movedLabel}: ${moved.join(', ')}`] : []),
    ...(gained.length > 0 ? [`New to the client: ${gained.join(', ')}`] : []),
    ...kept.map(({ name, reason, cause }) => `${name} stays where it is. ${reason.message}${cause?.message ?? ''}`),
    ...notes.map(({ message }) => message),
    ...(files.length === 0 ? ['Nothing to change.'] : []),
  ].join('\n');
}

/** Shows the diff, asks, and writes. */
export async function applyPlan(
  call: Call,
  plan: ClientPlan,
  options: VerbOptions,
  { movedLabel = '', done }: { movedLabel?: string; done: string },
): Promise<void> {
  print(options, plan, () => planText(plan, movedLabel));
  if (plan.files.length > 0 && !options.yes && !(await confirm('Write these changes?'))) {
    warn('Nothing was written. Run it again with --yes to write these changes.');
    process.exitCode = 1;
    return;
  }
  await call('applyClientPlan', { planId: plan.planId });
  if (plan.files.length > 0 && !options.json) say(done);
}
