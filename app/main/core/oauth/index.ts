import { createHash } from 'node:crypto';
import type { FetchLike } from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../config/launch';
import type { Host } from '../host';
import type { Secrets } from '../secrets';
import type { Account } from './account';
import { GrantStore } from './store';

export interface Authorization {
  /** Rejects with a `ProblemError` that has a `sign-in` fix when only the user can go on. */
  fetch: FetchLike;
  signedIn: boolean;
}

/** An entry that sends its own credentials has no use for ours. */
export const hasOwnAuthorization = ({ headers }: RemoteLaunch): boolean =>
  Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');

/** One sign-in for each remote server, whatever it is named and however many clients use it. */
export class SignIns {
  readonly store: GrantStore;
  readonly #accounts = new Map<string, Account>();

  constructor(host: Host, secrets: Secrets) {
    this.store = new GrantStore(host.home, secrets);
  }

  async account({ url, oauth }: RemoteLaunch): Promise<Account> {
    const { Account } = await import('./account');
    const id = createHash('sha256')
      .update(`${url}\0${oauth?.clientId ?? ''}`)
      .digest('hex')
      .slice(0, 32);
    const account = this.#accounts.get(id) ?? new Account(id, this.store);
    this.#accounts.set(id, account);
    return account;
  }

  /** Called for each attempt to connect to a remote server. `onSecret` is told each token, for masking. */
  async authorize(launch: RemoteLaunch, fetch: FetchLike, onSecret: (value: string) => void): Promise<Authorization> {
    if (hasOwnAuthorization(launch)) return { fetch, signedIn: false };
    const account = await this.account(launch);
    const grant = await account.load();
    return { fetch: account.authorizedFetch(launch, fetch, onSecret), signedIn: Boolean(grant) };
  }
}
