import { setTimeout as delay } from 'node:timers/promises';
import type { Call } from '../contract/commands';
import type { Snapshot } from '../contract/commands/general';
import { toProblem, type Problem } from '../contract/problems';

export type Outlook = { snapshot: Snapshot; failure?: undefined } | { snapshot?: undefined; failure: Problem };

/** Reports each change, a few times a second at most. Its calls are also what takes over from an owner that ends. */
export async function followSnapshots(
  call: Call,
  signal: AbortSignal,
  report: (outlook: Outlook) => void,
): Promise<void> {
  let last: Outlook | undefined;
  while (!signal.aborted) {
    const outlook: Outlook = await call('snapshot', { after: last?.snapshot?.revision }, { signal }).then(
      (snapshot) => ({ snapshot }),
      (error: unknown) => ({ failure: toProblem(error) }),
    );
    if (signal.aborted) return;
    const ownerEnded = outlook.failure && last?.snapshot;
    const unchanged = outlook.snapshot && outlook.snapshot.revision === last?.snapshot?.revision;
    last = outlook;
    if (ownerEnded || unchanged) continue;
    report(outlook);
    await delay(outlook.failure ? 3000 : 250);
  }
}
