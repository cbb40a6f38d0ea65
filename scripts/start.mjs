// `npm start`: opens the built app, or serves the same interface to a browser where the app cannot run.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);
const root = join(import.meta.dirname, '..');
const args = process.argv.slice(2);
const { env, platform } = process;
// Editors built on Electron leave this set in their terminals.
delete env.ELECTRON_RUN_AS_NODE;

let stopped = false;

async function run(command, commandArgs) {
  const child = spawn(command, commandArgs, { stdio: 'inherit', cwd: env.INIT_CWD });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      stopped = true;
      child.kill(signal);
    });
  }
  const [status] = await once(child, 'exit');
  return status ?? 1;
}

/** Electron's installer asks for Node 22, and runs on 20.20 as well. It does nothing the second time. */
function downloadElectron() {
  if (env.ELECTRON_OVERRIDE_DIST_PATH) return true;
  if (!existsSync(join(root, 'node_modules/electron/path.txt'))) console.log('Downloading Electron…');
  return spawnSync(process.execPath, [require.resolve('electron/install.js')], { stdio: 'ignore' }).status === 0;
}

/** Gives the reason when the app cannot run here. */
async function openApp() {
  const display = platform === 'linux' ? env.DISPLAY || env.WAYLAND_DISPLAY : !env.SSH_CONNECTION;
  if (!display) return 'There is no display';
  if (!downloadElectron()) return 'Electron could not be downloaded (`npx install-electron` says why)';

  // Chromium refuses to run as root with its sandbox on.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const began = Date.now();
  const status = await run(require('electron'), [root, ...switches, ...args]).catch(() => 1);
  // Such as for a missing system library, or a system that denies Chromium its sandbox.
  if (status !== 0 && !stopped && Date.now() - began < 5000) return 'Electron could not start';
  process.exitCode = status;
}

const obstacle = await openApp();
if (obstacle) {
  console.log(`${obstacle}, so Doforu serves its interface to a browser instead.`);
  const serveArgs = args.filter((arg) => arg !== '--hidden');
  process.exitCode = await run(process.execPath, [join(root, 'out/main/cli.cjs'), 'serve', ...serveArgs]);
}
