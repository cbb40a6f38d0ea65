import { fixtureServer } from '../support/fixture-server';
import { expect, goTo, test } from './support/app';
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
  const entries = (path: string) => JSON.parse(home.read(path)).mcpServers;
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
  expect(Object.keys(entries('.doforu/mcp.json')).sort()).toEqual(['a', 'b', 'c']);
  for (const { path } of clients) expect(Object.keys(entries(path))).toEqual(['doforu']);

  for (const { name } of clients) await apply('Disconnect', name);
  for (const { path, servers } of clients) {
    expect(entries(path)).toMatchObject(servers);
    expect(entries(path)).not.toHaveProperty('doforu');
  }
});
