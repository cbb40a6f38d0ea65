import { Menu, Tray } from 'electron';
import type { Actions } from './actions';
import { resourcePath } from './resources';
import { alerts, summaryLine, trayMenu, type TrayView } from './tray-menu';

/** macOS tints a template to suit the menu bar. Elsewhere the panel may be any colour, so the icon has its own. */
function iconPath(state: 'idle' | 'alert'): string {
  const suffixes: Partial<Record<NodeJS.Platform, string>> = { darwin: 'Template.png', win32: '.ico' };
  return resourcePath('tray', state + (suffixes[process.platform] ?? '.png'));
}

export class AppTray {
  readonly #tray = new Tray(iconPath('idle'));
  readonly #actions: Actions;
  #icon: 'idle' | 'alert' = 'idle';
  #shown = '';

  constructor(actions: Actions) {
    this.#actions = actions;
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.#tray.on('click', () => actions.open());
  }

  /** Replacing the menu closes it under the pointer on some desktops, so an equal one is left alone. */
  show(view: TrayView): void {
    const template = trayMenu(view, this.#actions);
    const text = JSON.stringify(template);
    if (text === this.#shown) return;
    this.#shown = text;
    this.#tray.setContextMenu(Menu.buildFromTemplate(template));
    this.#tray.setToolTip(`Doforu MCP: ${summaryLine(view)}`);

    const icon = alerts(view, this.#actions).length > 0 ? 'alert' : 'idle';
    if (icon !== this.#icon) this.#tray.setImage(iconPath(icon));
    this.#icon = icon;
  }

  /** A checkbox ticks itself when clicked, so after a failed action the menu is wrong though the view is the same. */
  invalidate(): void {
    this.#shown = '';
  }
}
