import { create } from 'zustand';
import type { DesktopState } from '../main/contract/commands/desktop';
import type { Snapshot } from '../main/contract/commands/general';
import type { Problem } from '../main/contract/problems';
import { call, desktop, problemOf } from './bridge';
import { poll } from './poll';
import { share } from './share';

interface Store {
  snapshot?: Snapshot;
  /** Why the last read failed. The snapshot is then stale. */
  lost?: Problem;
  desktop?: DesktopState;
}

export const useStore = create<Store>(() => ({}));

/** For components under the shell, which shows none until the first snapshot is there. */
export function useSnapshot<Value>(select: (snapshot: Snapshot) => Value): Value {
  return useStore((store) => select(store.snapshot!));
}

async function readSnapshot(): Promise<void> {
  const { snapshot, lost } = useStore.getState();
  // A new owner counts its revisions anew.
  const next = await call('snapshot', { after: lost ? undefined : snapshot?.revision });
  useStore.setState({ snapshot: share(snapshot, next), lost: undefined });
}

async function readDesktopState(): Promise<void> {
  const previous = useStore.getState().desktop;
  useStore.setState({ desktop: share(previous, await desktop?.('desktopState', { after: previous?.revision })) });
}

export function followOwner(): void {
  void poll(readSnapshot, { everyMs: 50, onError: (error) => useStore.setState({ lost: problemOf(error) }) });
  if (desktop) void poll(readDesktopState, { everyMs: 50 });
}
