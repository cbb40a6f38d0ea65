import type { CallOf, CallOptions, CommandTable } from './command';
import type { Dispatch } from './dispatch';
import { ProblemError } from './problems';

/** The typed, throwing face of a dispatcher. */
export function callThrough<Table extends CommandTable>(dispatch: Dispatch): CallOf<Table> {
  return (async (name: string, input: unknown, options?: CallOptions) => {
    const reply = await dispatch(name, input, options);
    if (!reply.ok) throw new ProblemError(reply.problem);
    return reply.value;
  }) as CallOf<Table>;
}
