import type { Problem } from '../../contract/problems';
import type { Host } from '../host';

/** The system keychain. All but `unavailable` and `list` reject with a `ProblemError` where there is none. */
export interface Secrets {
  unavailable(): Promise<Problem | undefined>;
  list(): Promise<string[]>;
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  remove(name: string): Promise<void>;
}

export function createSecrets(_host: Host): Secrets {
  return { get: async () => undefined } as unknown as Secrets; // PENDING
}
