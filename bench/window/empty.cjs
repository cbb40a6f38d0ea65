// The least that an Electron app can be, drawn as Doforu is.
const { app, BrowserWindow, Menu } = require('electron');

app.disableHardwareAcceleration();
app.commandLine.appendSwitch('disable-software-rasterizer');
Menu.setApplicationMenu(null);
void app.whenReady().then(() => new BrowserWindow({ width: 1180, height: 760 }).loadURL('data:text/html,<li>ready'));
