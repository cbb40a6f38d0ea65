import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { installation } from '../core/system/process-host';
import type { Background } from './background';
import { parseFlags, type Flags } from './flags';
import { serveCalls } from './ipc';
import { launchPace, type LaunchPace } from './launch-pace';
import { MainWindow } from './main-window';
import { confineRenderer, registerRendererScheme } from './renderer-sandbox';

// Another app is named Doforu; its data folder and its id are not ours.
const appId = 'doforu-mcp';

async function loadBackground(flags: Flags, window: MainWindow, pace: LaunchPace): Promise<Background> {
  await pace.pageSent;
  const { startBackground } = await import('./background');
  await pace.assetsSent;
  return startBackground(flags, window, pace.drawn);
}

/** Only what the window needs runs here. The rest loads while the renderer process starts. */
async function start(flags: Flags): Promise<void> {
  registerRendererScheme();
  if (process.platform === 'linux') {
    // Lists and forms need no OpenGL, and a GPU process that dies loading a faulty one can leave the window blank.
    app.disableHardwareAcceleration();
    app.commandLine.appendSwitch('disable-software-rasterizer');
  }
  // The page loads nothing from the network, so a process for it would only slow the launch and take memory.
  const features = [app.commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2'];
  app.commandLine.appendSwitch('enable-features', features.filter(Boolean).join());
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  // With no listener, Electron quits when the last window closes.
  app.on('window-all-closed', () => {});
  if (process.platform === 'win32') app.setAppUserModelId(appId);
  await app.whenReady();

  confineRenderer();
  const window = new MainWindow();
  // A login item on macOS takes no arguments.
  const hidden = flags.hidden || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);
  if (hidden) app.dock?.hide();
  else window.show();

  const background = loadBackground({ ...flags, hidden }, window, hidden ? {} : launchPace());
  serveCalls(window, async (...call) => (await background).dispatch(...call));
  app.on('activate', () => window.show());
  // Chromium reorders the second instance's arguments, so it sends them parsed.
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const again = data as Flags;
    if (again.hidden) return;
    window.show();
    void background.then(({ warnIfIgnored }) => warnIfIgnored(again));
  });
  await background;
}

async function main(): Promise<void> {
  app.setPath('userData', join(app.getPath('appData'), appId));
  // The cache goes by path and is never pruned, and an AppImage is mounted at a new path on every start.
  if (!installation.appImage) enableCompileCache(join(app.getPath('userData'), 'compile-cache'));
  const flags = parseFlags(process.argv.slice(1), process.cwd());
  if (app.requestSingleInstanceLock(flags)) await start(flags);
  else app.quit();
}

main().catch((error: Error) => {
  dialog.showErrorBox('Doforu MCP cannot start', error.message);
  app.exit(1);
});
