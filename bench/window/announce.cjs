// Loaded before an Electron app: prints the time of the first frame in which its page has a list item.
const { app } = require('electron');

const untilUsable = `new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => (document.querySelector('li') ? resolve(Date.now()) : look()));
  look();
})`;

app.on('web-contents-created', (_event, page) => {
  page.once('dom-ready', () => void page.executeJavaScript(untilUsable).then((at) => console.log(`usable ${at}`)));
});
