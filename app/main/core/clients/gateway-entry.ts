import type { Entry } from '../../contract/entry';
import { escapeLiteral } from '../config/variables';
import type { Selection } from '../gateway/route';
import type { Host } from '../host';
import type { Client } from './client';
import type { KeyPath, Raw } from './raw';
import { writeEntry } from './write-entry';

/** One name in every client: Claude Desktop also loads Claude Code's files, and VS Code Copilot CLI's. */
export const GATEWAY_NAME = 'doforu';

/** The entry that runs the bridge, in the client's dialect. `limits` are the client's own, for calls through it. */
export function gatewayEntry(
  client: Client,
  at: KeyPath,
  { self, home }: Host,
  selection: Selection,
  limits: Entry = {},
): Raw {
  const { server, profile, hide = [], only = [] } = selection;
  const args = [
    ...self.args,
    'stdio',
    '--client',
    client.id,
    ...(server ? ['--server', server] : ['--names', 'short']),
    ...(profile ? ['--profile', profile] : []),
    ...[...new Set(hide)].flatMap((rule) => ['--hide', rule]),
    ...[...new Set(only)].flatMap((rule) => ['--only', rule]),
  ];
  const entry = {
    ...limits,
    command: escapeLiteral(self.command, 'command'),
    args: args.map((arg) => escapeLiteral(arg, 'args')),
  };
  return writeEntry(entry, { client, at, name: GATEWAY_NAME, home, valueOf: () => undefined }).raw;
}

/** What an entry that leads to Doforu asks of it. */
export function selectionOf({ args = [], url = '' }: Entry): Selection {
  const words = args.flatMap((arg) => /^(--\w+)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  const values = (flag: string): string[] => words.filter((_, index) => words[index - 1] === flag);
  return {
    server: values('--server')[0] ?? /\/servers\/([^/]+)\/mcp/.exec(url)?.[1],
    profile: values('--profile')[0] ?? /\/profiles\/([^/]+)\/mcp/.exec(url)?.[1],
    hide: values('--hide'),
    only: values('--only'),
  };
}
