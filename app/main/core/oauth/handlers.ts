import type { HandlersOf } from '../../contract/command';
import type { oauthCommands } from '../../contract/commands/oauth';
import { fail } from '../../contract/problems';
import { hasOwnAuthorization } from '.';
import { resolveLaunch, type RemoteLaunch } from '../config/launch';
import type { Services } from '../services';
import { createFetch } from '../system/fetch';

const SIGN_IN_LIMIT_MS = 10 * 60_000;

export function oauthHandlers(services: Services): HandlersOf<typeof oauthCommands> {
  const { host, environment, pool, secrets, signIns } = services;
  // One at a time, so that each has the usual callback port.
  let flow: { name: string; done: Promise<void>; cancel: AbortController } | undefined;

  async function launchOf(name: string): Promise<RemoteLaunch> {
    const { definition } = pool.get(name);
    if (definition.transport === 'stdio') fail('sign-in-not-remote', { name });
    return (await resolveLaunch(definition, { host, secrets, env: await environment.current() })) as RemoteLaunch;
  }

  return {
    async beginSignIn({ name }) {
      const launch = await launchOf(name);
      if (hasOwnAuthorization(launch)) fail('sign-in-has-header', { name });
      flow?.cancel.abort();
      // The first attempt brings the server's word on where and for what to sign in.
      await Promise.all([pool.get(name).settled(), flow?.done.catch(() => {})]);

      const { beginBrowserFlow } = await import('./browser-flow');
      const cancel = new AbortController();
      setTimeout(() => cancel.abort(), SIGN_IN_LIMIT_MS).unref();
      services.closed.addEventListener('abort', () => cancel.abort(), { signal: cancel.signal });
      try {
        const { url, done } = await beginBrowserFlow(launch, {
          account: await signIns.account(launch),
          store: signIns.store,
          fetch: createFetch(services),
          signal: cancel.signal,
        });
        flow = { name, cancel, done: done.then(() => pool.get(name).restart()) };
        flow.done.catch(() => {});
        return { url, store: await signIns.store.kind() };
      } catch (error) {
        cancel.abort();
        throw error;
      }
    },

    finishSignIn: ({ name }) => (flow?.name === name ? flow.done : fail('sign-in-abandoned')),

    async signOut({ name }) {
      const account = await signIns.account(await launchOf(name));
      await signIns.store.remove(account.id);
      account.challenge = {};
      await pool.get(name).restart();
    },
  };
}
