import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import type { z } from 'zod';
import type { commands } from '../main/contract/commands';
import type { Problem } from '../main/contract/problems';
import { call, problemOf } from './bridge';

type Commands = typeof commands;
type OutputOf<Name extends keyof Commands> = Awaited<ReturnType<typeof call<Name>>>;

const typingPauseMs = 200;

/** Runs a command once its input has stopped changing. The last answer stays, `pending`, so that nothing flickers. */
export function useSettledCommand<Name extends keyof Commands>(
  name: Name,
  input: z.input<Commands[Name]['input']> | undefined,
): { data?: OutputOf<Name>; problem?: Problem; pending: boolean; reload(): void } {
  const [round, setRound] = useState(0);
  const request = input && JSON.stringify([round, input]);
  const [result, setResult] = useState<{ request: string; data?: OutputOf<Name>; problem?: Problem }>();
  const run = useEffectEvent(() => call(name, input!));

  useEffect(() => {
    if (!request) return undefined;
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = await run().then(
        (data) => ({ data: data as OutputOf<Name> }),
        (error: unknown) => ({ problem: problemOf(error) }),
      );
      if (wanted) setResult({ request, ...outcome });
    }, typingPauseMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [request]);

  const reload = useCallback(() => setRound((count) => count + 1), []);
  return request ? { ...result, pending: result?.request !== request, reload } : { pending: false, reload };
}
