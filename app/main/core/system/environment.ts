import type { Env, Host } from '../host';

/** The environment that variables and commands are looked up in: the process's own and the login shell's. */
export interface Environment {
  /** Read once, on first use. Never rejects. */
  current(): Promise<Env>;
  refresh(): void;
}

export function createEnvironment(host: Host): Environment {
  return { current: async () => host.env, refresh: () => {} }; // PENDING
}
