import { fixtureServer } from '../support/fixture-server';
import { entries, expect, goTo, press, test } from './support/app';
import { seriousViolations } from './support/axe';

const [a, b, c] = ['1', '2', '3'].map((count) => fixtureServer(['--tools', count]));
const clients = [
  { name: 'Cursor', path: '.cursor/mcp.json', servers: { a, b } },
  { name: 'Claude Code', path: '.claude.json', servers: { b, c } },
  { name: 'Gemini CLI', path: '.gemini/settings.json', servers: { a, c } },
];

test('three clients with overlapping servers connect, and go back', async ({ home, launch }) => {
  home.writeServers({});
  home.write('.doforu/mcp/settings.json', { firstRunDone: true });
  for (const { path, servers } of clients) home.write(path, { mcpServers: servers });
  const { page } = await launch();
  await goTo(page, 'Clients');
  await expect(page.getByRole('cell', { name: 'Direct' })).toHaveCount(6);

  async function apply(action: string, name: string) {
    await page.getByRole('button', { name: `${action} ${name}`, exact: true }).click();
    const dialog = page.getByRole('dialog', { name: `${action} ${name}` });
    await expect(dialog.getByRole('insertion').first()).toBeVisible();
    if (name === 'Cursor') expect(await seriousViolations(page)).toEqual([]);
    await dialog.getByRole('button', { name: action, exact: true }).click();
    await expect(dialog).toBeHidden();
  }

  for (const { name } of clients) await apply('Connect', name);
  await expect(page.getByRole('cell', { name: 'Doforu' })).toHaveCount(9);
  expect(Object.keys(entries(home)).sort()).toEqual(['a', 'b', 'c']);
  for (const { path } of clients) expect(Object.keys(entries(home, path))).toEqual(['doforu']);

  await apply('Disconnect', 'Cursor');
  await goTo(page, 'Settings');
  await press(page, 'Disconnect all');
  await press(page, 'Disconnect');
  await expect(page.getByText('Disconnected all clients')).toBeVisible();
  for (const { path, servers } of clients) {
    expect(entries(home, path)).toMatchObject(servers);
    expect(entries(home, path)).not.toHaveProperty('doforu');
  }
});

test('a copy that has drifted is made the same, and undo gives the file back', async ({ home, launch }) => {
  home.writeServers({ notes: a });
  const original = home.read(home.write('.cursor/mcp.json', { mcpServers: { notes: b } }));
  const { page } = await launch();
  await press(page, 'Connect clients');
  await press(page, 'Differs');
  await press(page, 'Apply');
  await expect(page.getByRole('cell', { name: 'Direct' })).toBeVisible();
  expect(entries(home, '.cursor/mcp.json').notes).toMatchObject(a!);

  await press(page, 'Undo the last change to Cursor');
  await press(page, 'Undo');
  await expect(page.getByRole('button', { name: 'Differs' })).toBeVisible();
  expect(home.read('.cursor/mcp.json')).toBe(original);
});
