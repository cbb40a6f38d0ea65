import type { AuthProvider, FetchLike } from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../config/launch';
import type { Host } from '../host';
import type { Secrets } from '../secrets';

export interface Authorization {
  /** For the SDK's transports. A request that needs the user rejects with a `ProblemError` that has a `sign-in` fix. */
  provider?: AuthProvider;
  /** What the transports use in place of the `fetch` given. */
  fetch: FetchLike;
  signedIn: boolean;
}

export interface SignIns {
  /** Called for each attempt to connect to a remote server. `onSecret` is told each token, for masking. */
  authorize(launch: RemoteLaunch, fetch: FetchLike, onSecret: (value: string) => void): Promise<Authorization>;
}

export function createSignIns(_host: Host, _secrets: Secrets): SignIns {
  return { authorize: async (_launch, fetch) => ({ fetch, signedIn: false }) }; // PENDING
}
