import {
  computeScopeUnion,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { RemoteLaunch } from '../config/launch';
import { needsSignIn } from './failure';
import { machineToken } from './machine';
import type { Grant, GrantStore } from './store';

/** What the server's last refusal said about signing in. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** The refusals of a refresh that only a new sign-in mends. Any other leaves the grant for the next try. */
const GRANT_ENDED = new Set(['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_request']);

/** The user's standing with one remote server, shared by all its connections. */
export class Account {
  challenge: Challenge = {};
  #token?: string;
  #renewal?: Promise<void>;

  constructor(
    readonly id: string,
    private readonly store: GrantStore,
  ) {}

  /** Picks up a sign-in or sign-out, which another process may have made. */
  async load(): Promise<Grant | undefined> {
    const grant = await this.store.read(this.id);
    this.#token = grant?.tokens.access_token;
    return grant;
  }

  /** `fetch` with the access token, renewed when the server refuses it. A refused request has not run. */
  authorizedFetch(launch: RemoteLaunch, fetch: FetchLike, onSecret: (value: string) => void): FetchLike {
    const send = (url: string | URL, init: RequestInit | undefined, token?: string): Promise<Response> => {
      if (!token) return fetch(url, init);
      onSecret(token);
      const headers = new Headers(init?.headers);
      headers.set('authorization', `Bearer ${token}`);
      return fetch(url, { ...init, headers });
    };

    return async (url, init) => {
      if (new URL(url).origin !== new URL(launch.url).origin) return fetch(url, init);
      const used = this.#token;
      let response = await send(url, init, used);
      if (response.status === 401) {
        this.#noteChallenge(response);
        if (this.#token === used) await this.#renew(launch, fetch);
        if (this.#token && this.#token !== used) {
          await response.body?.cancel();
          response = await send(url, init, this.#token);
        }
      }
      const refusal = await this.#refusal(response, Boolean(used), launch, fetch);
      if (!refusal) return response;
      await response.body?.cancel();
      throw refusal;
    };
  }

  async #refusal(response: Response, hadToken: boolean, launch: RemoteLaunch, fetch: FetchLike): Promise<Error | void> {
    if (response.status === 403) {
      const { error, scope = '' } = extractWWWAuthenticateParams(response);
      if (error !== 'insufficient_scope') return;
      this.#noteChallenge(response);
      return needsSignIn('sign-in-more-scope', { scope });
    }
    if (response.status !== 401) return;
    if (hadToken) return needsSignIn('sign-in-expired');
    // A server that only wants an API key also answers 401, and no sign-in would mend that.
    const offersOAuth =
      launch.oauth ??
      this.challenge.resourceMetadataUrl ??
      (await discoverOAuthServerInfo(launch.url, { fetchFn: fetch }).catch(() => {}))?.authorizationServerMetadata;
    if (offersOAuth) return needsSignIn('sign-in-needed');
  }

  #noteChallenge(response: Response): void {
    const { resourceMetadataUrl = this.challenge.resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
    this.challenge = { resourceMetadataUrl, scope: computeScopeUnion(this.challenge.scope, scope) };
  }

  /** Once, however many calls wait: a rotating refresh token works only once. */
  #renew(launch: RemoteLaunch, fetch: FetchLike): Promise<void> {
    const renew = async (): Promise<void> => {
      this.#token = (await machineToken(launch, this.challenge, fetch)) ?? (await this.#refreshed(fetch));
    };
    return (this.#renewal ??= renew().finally(() => (this.#renewal = undefined)));
  }

  async #refreshed(fetch: FetchLike): Promise<string | undefined> {
    const grant = await this.store.read(this.id);
    if (!grant?.tokens.refresh_token || grant.tokens.access_token !== this.#token) return grant?.tokens.access_token;
    const { authorizationServerUrl, authorizationServerMetadata, resourceMetadata } = grant.discovery;
    try {
      const tokens = await refreshAuthorization(authorizationServerUrl, {
        metadata: authorizationServerMetadata,
        clientInformation: grant.client,
        refreshToken: grant.tokens.refresh_token,
        resource: resourceMetadata?.resource,
        fetchFn: fetch,
      });
      await this.store.write(this.id, { ...grant, tokens });
      return tokens.access_token;
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error;
      if (!GRANT_ENDED.has(error.code)) throw new Error(`The token could not be renewed: ${error.code}`);
      // Another Doforu process may have spent the refresh token a moment ago.
      const latest = await this.store.read(this.id);
      if (latest?.tokens.access_token !== this.#token) return latest?.tokens.access_token;
      await this.store.write(this.id, { ...grant, tokens: { ...grant.tokens, refresh_token: undefined } });
      return this.#token;
    }
  }
}
