import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Snapshot } from '../contract/commands/general';
import type { ServerState, ServerSummary } from '../contract/commands/servers';
import type { Problem } from '../contract/problems';
import type { Actions } from './actions';
import type { Strings } from './strings';

export interface TrayView {
  strings: Strings;
  /** Absent until the first answer, and while there is a `failure`. */
  snapshot?: Pick<Snapshot, 'servers' | 'config' | 'gateway'>;
  /** Why the servers can be neither reached nor started. */
  failure?: Problem;
  startAtLogin: boolean;
  updateReady: boolean;
}

// No menu may outgrow a small screen.
const maxAlerts = 5;
const maxInline = 12;
const groupSize = 25;

const tally: Record<ServerState, keyof Strings['count']> = {
  connected: 'connected',
  connecting: 'starting',
  retrying: 'starting',
  asleep: 'asleep',
  'needs-input': 'needy',
  failed: 'needy',
  disabled: 'off',
};

export const needsYou = ({ state }: ServerSummary): boolean => tally[state] === 'needy';

/** Text from a file or a server as one short line, in which `&` marks no shortcut. */
function plain(text: string, limit: number): string {
  const characters = Array.from(text.replace(/[\s\p{Cc}]+/gu, ' '));
  const line = characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
  return line.replaceAll('&', '&&');
}

export function summaryLine({ strings, snapshot, failure }: TrayView): string {
  if (!snapshot) return failure ? strings.state.failed : strings.starting;
  const parts = Object.entries(strings.count).flatMap(([kind, say]) => {
    const count = snapshot.servers.filter(({ state }) => tally[state] === kind).length;
    return count ? [say(count)] : [];
  });
  return parts.join(' · ') || strings.noServers;
}

/** What needs the user: Doforu itself, the file, questions, then servers. Each opens the window where it is mended. */
export function alerts({ strings, snapshot, failure }: TrayView, actions: Actions): Item[] {
  const general = (failure ? [failure] : (snapshot?.config.problems ?? [])).map((problem) => ({
    label: `⚠ ${plain(strings.problem(problem), 64)}`,
    click: () => actions.open({ page: 'servers' }),
  }));
  const servers = (snapshot?.servers ?? []).filter(needsYou).map(({ name, state, problem }) => ({
    label: `⚠ ${plain(name, 24)}: ${plain(problem ? strings.problem(problem) : strings.state[state], 48)}`,
    click: () => actions.open({ page: 'servers', server: name, tab: 'overview' }),
  }));
  const questions = (snapshot?.gateway.questions ?? []).map(({ server }) => ({
    label: `⚠ ${plain(strings.serverAsks(server), 64)}`,
    click: () => actions.open(),
  }));
  const all = [...general, ...questions, ...servers];
  if (all.length <= maxAlerts) return all;
  const rest = all.splice(maxAlerts - 1);
  return [...all, { label: strings.more(rest.length), click: () => actions.open({ page: 'servers' }) }];
}

function serverItem(server: ServerSummary, strings: Strings, actions: Actions): Item {
  const { name, state, readOnly } = server;
  const enabled = state !== 'disabled';
  return {
    label: `${plain(name, 32)} — ${state === 'connected' ? strings.tools(server.tools) : strings.state[state]}`,
    submenu: [
      {
        label: strings.enabled,
        type: 'checkbox',
        checked: enabled,
        enabled: !readOnly,
        click: () => actions.setEnabled(name, !enabled),
      },
      { label: strings.restart, enabled, click: () => actions.restart(name) },
      { label: strings.logs, click: () => actions.open({ page: 'servers', server: name, tab: 'logs' }) },
    ],
  };
}

function serverItems(servers: ServerSummary[], strings: Strings, actions: Actions): Item[] {
  const itemsOf = (some: ServerSummary[]): Item[] => some.map((server) => serverItem(server, strings, actions));
  if (servers.length <= maxInline) return itemsOf(servers);

  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sorted = servers.toSorted((a, b) => compare(a.name, b.name));
  if (sorted.length <= groupSize) return [{ label: strings.allServers, submenu: itemsOf(sorted) }];

  const groups = Array.from({ length: Math.ceil(sorted.length / groupSize) }, (_, index) => {
    const group = sorted.slice(index * groupSize, (index + 1) * groupSize);
    const ends = new Set([group[0]!, group.at(-1)!]);
    return { label: Array.from(ends, ({ name }) => plain(name, 20)).join(' – '), submenu: itemsOf(group) };
  });
  return [{ label: strings.allServers, submenu: groups }];
}

export function trayMenu(view: TrayView, actions: Actions): Item[] {
  const { strings, snapshot, startAtLogin, updateReady } = view;
  const sections: Item[][] = [
    [{ label: summaryLine(view), enabled: false }],
    alerts(view, actions),
    serverItems(snapshot?.servers ?? [], strings, actions),
    [
      { id: 'reload', label: strings.reload, click: () => actions.reload() },
      { id: 'open', label: strings.open, click: () => actions.open() },
      {
        id: 'start-at-login',
        label: strings.startAtLogin,
        type: 'checkbox',
        checked: startAtLogin,
        click: () => actions.setStartAtLogin(!startAtLogin),
      },
      ...(updateReady ? [{ label: strings.restartToUpdate, click: () => actions.restartToUpdate() }] : []),
    ],
    [{ id: 'quit', label: strings.quit, click: () => actions.quit() }],
  ];
  return sections
    .filter((section) => section.length > 0)
    .flatMap((section, index) => (index ? [{ type: 'separator' }, ...section] : section));
}
