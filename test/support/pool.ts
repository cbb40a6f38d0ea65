import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { CoreOptions } from '../../app/main/core';
import type { Caller } from '../../app/main/core/servers';
import { openCore } from './doforu';
import type { Home } from './home';

/** The core, with short ways to ask after one server. */
export async function openPool(home: Home, options?: CoreOptions) {
  const core = await openCore(home, options);
  const { pool } = core.services;
  const summary = (name: string) => pool.get(name).summary();
  const entries = async (name: string) => (await core.call('readLogs', { name })).entries;

  return {
    ...core,
    pool,
    summary,
    entries,
    events: async (name: string) => (await entries(name)).flatMap(({ event }) => event ?? []),
    tools: (name: string) => [...(pool.get(name).catalogue?.tools.keys() ?? [])],
    reach: (name: string, state: string) => expect.poll(() => summary(name).state).toBe(state),
    /** The text of a tool's result. */
    async ask(name: string, tool: string, input: Record<string, unknown> = {}, caller: Caller = {}) {
      const server = pool.get(name);
      const { content } = await server.use(caller, ({ client }) =>
        client.callTool({ name: tool, arguments: input }, { timeout: server.callTimeoutMs, signal: caller.signal }),
      );
      return (content[0] as { text: string }).text;
    },
    /** Saves these servers as an editor would, and has the core read them. */
    async save(servers: object) {
      home.writeServers(servers);
      await core.services.config.load();
    },
  };
}

/** The pids that the fixture server's `--starts` flag has recorded. */
export const startsIn = (file: string) =>
  existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(Number) : [];
