const retryMs = 1000;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

interface PollOptions {
  /** The least time from the start of one step to the start of the next. */
  everyMs: number;
  signal?: AbortSignal;
  onError?(error: unknown): void;
}

/** Repeats `step` until the signal aborts. A step that fails is tried again, since the owner may come back. */
export async function poll(step: () => Promise<void>, { everyMs, signal, onError }: PollOptions): Promise<void> {
  while (!signal?.aborted) {
    try {
      await Promise.all([step(), pause(everyMs)]);
    } catch (error) {
      if (signal?.aborted) return;
      onError?.(error);
      await pause(retryMs);
    }
  }
}
