import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Actions } from './actions';
import type { Strings } from './strings';

type Labels = Strings['menu'];
type Role = Extract<Item['role'], keyof Labels>;

const separator: Item = { type: 'separator' };
const roles = (labels: Labels, ...names: Role[]): Item[] => names.map((role) => ({ role, label: labels[role] }));

export function appMenu(platform: NodeJS.Platform, { menu: labels }: Strings, actions: Actions): Item[] {
  const mac = platform === 'darwin';
  const settings: Item = {
    label: labels.settings,
    accelerator: 'CmdOrCtrl+,',
    click: () => actions.open({ page: 'settings' }),
  };
  const quit: Item = { role: 'quit', label: labels.quit, accelerator: 'CmdOrCtrl+Q' };

  const common: Item[] = [
    {
      label: labels.file,
      submenu: [
        { label: labels.addServer, accelerator: 'CmdOrCtrl+N', click: () => actions.open({ page: 'add' }) },
        { label: labels.importServers, click: () => actions.open({ page: 'import' }) },
        // Not plain Ctrl+R: a browser habit must not cut off every client's calls.
        { label: labels.reloadServers, accelerator: 'CmdOrCtrl+Shift+R', click: () => actions.reload() },
        separator,
        ...(mac ? roles(labels, 'close') : [settings, separator, ...roles(labels, 'close'), quit]),
      ],
    },
    {
      label: labels.edit,
      submenu: [...roles(labels, 'undo', 'redo'), separator, ...roles(labels, 'cut', 'copy', 'paste', 'selectAll')],
    },
    {
      label: labels.view,
      submenu: [
        ...roles(labels, 'resetZoom'),
        // The role's own shortcut needs Shift on most keyboards.
        { role: 'zoomIn', label: labels.zoomIn, accelerator: 'CmdOrCtrl+=' },
        ...roles(labels, 'zoomOut'),
        separator,
        ...roles(labels, 'togglefullscreen', 'toggleDevTools'),
      ],
    },
  ];
  if (!mac) return [...common, { label: labels.help, submenu: roles(labels, 'about') }];

  const application: Item[] = [
    ...roles(labels, 'about'),
    separator,
    settings,
    separator,
    ...roles(labels, 'services', 'hide', 'hideOthers', 'unhide'),
    separator,
    quit,
  ];
  return [
    { label: 'Doforu MCP', submenu: application },
    ...common,
    { role: 'window', label: labels.window, submenu: roles(labels, 'minimize', 'zoom') },
  ];
}

/** The right-click menu for a field or a selection, which Electron does not give by itself. */
export function textMenu({ menu: labels }: Strings, at: { isEditable: boolean; selectionText: string }): Item[] {
  if (at.isEditable) return roles(labels, 'cut', 'copy', 'paste', 'selectAll');
  return at.selectionText ? roles(labels, 'copy') : [];
}
