// The least that an Electron app can be.
const { app, BrowserWindow, Menu } = require('electron');

Menu.setApplicationMenu(null);
void app.whenReady().then(() => new BrowserWindow({ width: 1180, height: 760 }).loadURL('data:text/html,<li>ready'));
