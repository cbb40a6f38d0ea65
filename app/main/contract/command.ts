import type { z } from 'zod';

/** One row of the command table. `output` only carries a type. */
export interface Command<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  output?: Output;
}

export type CommandTable = Record<string, Command>;

/** `returns<Result>().given(schema)`: two steps, so that the result is named and the input inferred. */
export function returns<Output = void>(): { given<Input extends z.ZodType>(input: Input): Command<Input, Output> } {
  return { given: (input) => ({ input }) };
}

type OutputOf<Row> = Row extends Command<z.ZodType, infer Output> ? Output : never;

export interface CallOptions {
  /** Aborts when the caller goes away. */
  signal?: AbortSignal;
}

export type HandlersOf<Table extends CommandTable> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
    options: CallOptions,
  ) => OutputOf<Table[Name]> | Promise<OutputOf<Table[Name]>>;
};

/** Runs a command, and rejects with a `ProblemError`. */
export type CallOf<Table extends CommandTable> = <Name extends keyof Table & string>(
  name: Name,
  input: z.input<Table[Name]['input']>,
  options?: CallOptions,
) => Promise<OutputOf<Table[Name]>>;
