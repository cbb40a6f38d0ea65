import type { ServerState, ServerSummary } from '../../../main/contract/commands/servers';

export type Group = 'attention' | 'ready' | 'off';

export type ListItem = { key: string; group: Group; count: number } | { key: string; server: ServerSummary };

export function groupOf(state: ServerState): Group {
  if (state === 'failed' || state === 'needs-input') return 'attention';
  return state === 'disabled' ? 'off' : 'ready';
}

/** Headings and rows, in the file's order within each group. A server in `held` stays in the group given there. */
export function arrange(servers: ServerSummary[], held?: Map<string, Group>): ListItem[] {
  return (['attention', 'ready', 'off'] as const).flatMap((group) => {
    const members = servers.filter(({ name, state }) => (held?.get(name) ?? groupOf(state)) === group);
    if (members.length === 0) return [];
    const rows = members.map((server) => ({ key: `server:${server.name}`, server }));
    return [{ key: group, group, count: members.length }, ...rows];
  });
}
