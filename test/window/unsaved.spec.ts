import { fixtureServer } from '../support/fixture-server';
import { entries, expect, goTo, openServer, press, serverRow, test } from './support/app';

test('edits outlive their form, and the window asks before it closes over them', async ({ home, launch }) => {
  const two = fixtureServer();
  home.writeServers({ one: fixtureServer(['--tools', '1']), two });
  const { app, page } = await launch();
  const tools = page.getByLabel('Arguments 3');
  await openServer(page, 'one', 'Settings');
  await tools.fill('2');
  await openServer(page, 'two', 'Logs');
  await goTo(page, 'Activity');
  await goTo(page, 'Servers');
  await expect(serverRow(page, 'one')).toContainText('Not saved');
  await openServer(page, 'one', 'Settings');
  await expect(tools).toHaveValue('2');
  await press(page, 'Save');
  await expect(serverRow(page, 'one')).not.toContainText('Not saved');
  expect(entries(home).one.args[2]).toBe('2');

  await page.getByRole('tab', { name: 'Logs' }).click();
  await page.getByRole('tab', { name: 'Settings' }).click();
  await tools.fill('3');
  await page.getByRole('tab', { name: 'Logs' }).click();
  home.writeServers({ one: fixtureServer(['--tools', '4']), two });
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(page.getByText('has changed in the file')).toBeVisible();
  await expect(tools).toHaveValue('3');
  await press(page, 'Load it again');
  await expect(tools).toHaveValue('4');

  await tools.fill('5');
  await goTo(page, 'Config');
  await page.getByRole('textbox').pressSequentially(' ');
  // Electron shows no dialog of its own here, so there is none for Playwright to dismiss.
  page.on('dialog', () => {});
  const close = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
  await close();
  await expect(page.getByText(/Your edits to one and .*mcp\.json would be lost/)).toBeVisible();
  await press(page, 'Keep editing');
  await close();
  const closed = page.waitForEvent('close');
  await page
    .getByRole('button', { name: 'Discard and close' })
    .evaluate((button: HTMLElement) => void setTimeout(() => button.click()));
  await closed;
  expect(entries(home).one.args[2]).toBe('4');
});
