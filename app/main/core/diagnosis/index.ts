import { toProblem, type Problem } from '../../contract/problems';
import type { Definition } from '../config/definition';
import type { Launch } from '../config/launch';
import type { Host } from '../host';

/** The facts of one failed attempt or lost connection. */
export interface Failure {
  definition: Definition;
  /** Absent when the entry could not be resolved. */
  launch?: Launch;
  /** As thrown, with its `cause` chain. */
  error: unknown;
  /** `connecting`, or `running` when a working connection was lost. */
  phase: 'connecting' | 'running';
  /** Set when the connect timeout ran out. */
  timedOutAfterMs?: number;
  downloading?: boolean;
  /** Set when the process ended by itself. */
  exit?: { code: number | null; signal: string | null };
  /** The last lines of this attempt's stderr and stdout noise, masked. */
  output: string[];
  /** The last HTTP answer to this attempt, if it was no MCP reply. */
  response?: { status: number; contentType?: string };
  /** How many times in a row the server has died soon after connecting. */
  crashes: number;
  /** Hides this server's secrets in any text. */
  mask(text: string): string;
}

export interface Diagnosis {
  problem: Problem;
  /** `retrying` when another attempt may mend it. */
  state: 'retrying' | 'failed' | 'needs-input';
}

export async function diagnose(failure: Failure, _host: Host): Promise<Diagnosis> {
  return { problem: toProblem(failure.error), state: 'retrying' }; // PENDING
}
