import { Notification } from 'electron';
import type { Actions } from './actions';
import type { Notice } from './notices';
import { resourcePath } from './resources';

// A notification that nothing refers to is collected, and its click goes with it.
const open = new Set<Notification>();

/** Linux notification daemons read the body as markup, and it may quote a server. */
const asText = (body: string): string =>
  process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;

export function notify({ title, body, route }: Notice, actions: Actions): void {
  if (!Notification.isSupported()) return;
  const icon = process.platform === 'darwin' ? undefined : resourcePath('tray', 'alert.png');
  const notification = new Notification({ title, body: asText(body), icon });
  notification.on('click', () => actions.open(route));
  notification.on('close', () => open.delete(notification));
  open.add(notification);
  notification.show();
}
