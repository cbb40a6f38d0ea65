import { Notification } from 'electron';
import type { ServerSummary } from '../contract/commands/servers';
import type { Actions } from './actions';
import { appIcon } from './resources';
import type { Strings } from './strings';

// A notification that nothing refers to is collected, and its click goes with it.
const open = new Set<Notification>();

/** Linux notification daemons read the body as markup, and it may quote a server. */
const asText = (body: string): string =>
  process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;

export function notifyOfFailures(broken: ServerSummary[], strings: Strings, actions: Actions): void {
  const [first] = broken;
  if (!first || !Notification.isSupported()) return;
  const alone = broken.length === 1;
  const cause = first.problem ? strings.problem(first.problem) : strings.state[first.state];
  const notification = new Notification({
    title: alone ? strings.serverFailed(first.name) : strings.serversFailed(broken.length),
    body: asText(alone ? cause : broken.map(({ name }) => name).join(', ')),
    icon: process.platform === 'darwin' ? undefined : appIcon,
  });
  notification.on('click', () => actions.open({ page: 'servers', server: first.name, tab: 'overview' }));
  notification.on('close', () => open.delete(notification));
  open.add(notification);
  notification.show();
}
