// To prepare `npm install --global <git URL>`, npm links its temporary clone in as the installed package, unpacks the
// result through that link and deletes the clone. A real folder in the link's place keeps the result.
import { chmodSync, cpSync, existsSync, readdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const clone = realpathSync(join(import.meta.dirname, '..'));
const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: stillLinking } = process.env;

if (prefix && !stillLinking && basename(clone).startsWith('git-clone')) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    // The link displaced our one dependency, and npm will not make a command executable that it has already linked.
    const addons = join('node_modules', '@napi-rs');
    for (const addon of readdirSync(join(clone, addons)).filter((folder) => folder.startsWith('keyring'))) {
      cpSync(join(clone, addons, addon), join(installed, addons, addon), { recursive: true });
    }
    chmodSync(join(clone, 'out', 'main', 'cli.cjs'), 0o755);
  }
}
