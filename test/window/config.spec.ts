import { expect, goTo, test } from './support/app';
import { seriousViolations } from './support/axe';

const file = (comment: string, command: string) =>
  `\uFEFF${comment}{\r\n  "mcpServers": {\r\n    "a": { "command": "${command}", "disabled": true }\r\n  }\r\n}\r\n`;

test('the editor keeps a draft, an outside edit and the line ends, and restores a backup', async ({ home, launch }) => {
  home.write('.doforu/mcp.json', file('', 'old'));
  const { page } = await launch();
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const editor = page.getByRole('textbox', { name: 'Contents of the config file' });
  await goTo(page, 'Config');
  await editor.press('ControlOrMeta+Home');
  await page.keyboard.insertText('mine\n');
  await expect(page.getByText('not valid JSON at line 1')).toBeVisible();
  await editor.press('ControlOrMeta+Home');
  await page.keyboard.insertText('// ');

  await goTo(page, 'Servers');
  home.write('.doforu/mcp.json', file('', 'theirs'));
  await goTo(page, 'Config');
  await expect(editor).toContainText('// mine');
  expect(await seriousViolations(page)).toEqual([]);
  await press('Merge');
  await press('Save');
  await expect.poll(() => home.read('.doforu/mcp.json')).toBe(file('// mine\r\n', 'theirs'));
  await expect(page.getByText('Not saved')).toBeHidden();

  await press('History');
  await expect(page.getByRole('deletion')).toContainText(['// mine']);
  await press('Restore');
  await expect(editor).not.toContainText('// mine');
  expect(home.read('.doforu/mcp.json')).toBe(file('', 'theirs'));
});
