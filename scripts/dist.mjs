// `npm run dist [-- TARGET…]`: packages the built app for this system, and says what it skipped.
// Without targets it builds those in electron-builder.yml; `dir` gives the unpacked app alone.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { parse } from 'yaml';
import { buildDeb } from './deb.mjs';

const readText = (path) => readFileSync(path, 'utf8');
const { values, positionals } = parseArgs({
  options: { strict: { type: 'boolean' }, 'update-feed': { type: 'string' } },
  allowPositionals: true,
});
const manifest = JSON.parse(readText('package.json'));
const systems = {
  darwin: 'macOS (dmg, zip)',
  win32: 'Windows (nsis)',
  linux: 'Linux (AppImage, deb, tar.gz)',
};

function overrides() {
  const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const [owner, repo] = values['update-feed']?.split('/') ?? [];
  return {
    ...(runtime && { electronDist: runtime, electronVersion: readText(join(runtime, 'version')).trim() }),
    ...(repo && { publish: { provider: 'github', owner, repo } }),
  };
}

const pack = (options) => build({ publish: 'never', config: overrides(), ...options });

/** npm installs the keychain addon for this processor alone, and a Mac builds for both. */
function installMacAddons() {
  const { version } = JSON.parse(readText('node_modules/@napi-rs/keyring/package.json'));
  const addons = ['arm64', 'x64'].map((arch) => `@napi-rs/keyring-darwin-${arch}@${version}`);
  execSync(`npm install --no-save --force --ignore-scripts ${addons.join(' ')}`, { stdio: 'inherit' });
}

/** Each Linux target needs a tool of its own, and a missing one costs only that target. */
async function packLinux(skipped) {
  await pack({ linux: ['dir'] });
  const prepackaged = `dist/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`;
  const targets = positionals.length > 0 ? positionals : parse(readText('electron-builder.yml')).linux.target;
  const built = [prepackaged];
  for (const target of targets.filter((name) => name !== 'dir')) {
    try {
      built.push(
        ...(target === 'deb' ? buildDeb(prepackaged, manifest) : await pack({ linux: [target], prepackaged })),
      );
    } catch (error) {
      skipped.push(`${target}: ${error.message.split('\n')[0]}`);
      if (values.strict || positionals.length > 0) process.exitCode = 1;
    }
  }
  return built;
}

const skipped = Object.entries(systems)
  .filter(([platform]) => platform !== process.platform)
  .map(([, name]) => `${name}: built on that system only`);
if (process.platform === 'darwin') installMacAddons();
const built =
  process.platform === 'linux'
    ? await packLinux(skipped)
    : await pack({ [process.platform === 'darwin' ? 'mac' : 'win']: positionals });

console.log();
for (const path of built) console.log(`Built    ${relative('.', path)}`);
for (const reason of skipped) console.log(`Skipped  ${reason}`);
