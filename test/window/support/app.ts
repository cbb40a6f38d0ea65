import { _electron, test as base, expect, type ElectronApplication, type Locator, type Page } from '@playwright/test';
import { createHome, projectDir, type Home } from '../../support/home';
import { processesIn } from '../../support/processes';

export { expect };

const switches = ['--port', '0'];

type Launch = (options?: { args?: string[]; cwd?: string }) => Promise<{ app: ElectronApplication; page: Page }>;

/** `home` is an empty home folder, and `launch` starts the real app in it. An error in the page fails the test. */
export const test = base.extend<{ home: Home; launch: Launch }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  home: async ({}, provide) => {
    const home = createHome();
    await provide(home);
    await expect.poll(() => processesIn(home.dir)).toEqual([]);
    home.remove();
  },

  launch: async ({ home }, provide) => {
    const apps: ElectronApplication[] = [];
    const errors: string[] = [];
    await provide(async ({ args = [], cwd = home.dir } = {}) => {
      const display = Object.entries(process.env).filter(([name]) => /^(DISPLAY|XAUTHORITY)$/.test(name));
      const env = { ...home.env, ...(Object.fromEntries(display) as Record<string, string>) };
      const app = await _electron.launch({ args: [projectDir, ...switches, ...args], cwd, env });
      apps.push(app);
      const page = await app.firstWindow();
      page.on('pageerror', (error) => errors.push(String(error.stack)));
      // The sidebar is drawn before the servers are known, and the footer only after.
      await page.locator('main + footer').waitFor();
      return { app, page };
    });
    for (const app of apps) await app.close();
    expect(errors).toEqual([]);
  },
});

export const goTo = (page: Page, name: string) => page.getByRole('navigation').getByRole('button', { name }).click();

export const press = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true }).click();

/** The servers in the home's `mcp.json`, or in another file. */
export const entries = (home: Home, path = '.doforu/mcp.json') => JSON.parse(home.read(path)).mcpServers;

export const serverRow = (page: Page, name: string) =>
  page.getByRole('listitem').filter({ has: page.locator(`[data-server="${name}"]`) });

/** Opens a server's pane at one of its tabs, and gives the pane. */
export async function openServer(page: Page, name: string, tab = 'Overview') {
  await page.locator(`[data-server="${name}"]`).click();
  const pane = page.getByRole('region', { name, exact: true });
  await pane.getByRole('tab', { name: tab }).click();
  return pane;
}
