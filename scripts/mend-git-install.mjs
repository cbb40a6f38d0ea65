// To prepare `npm install --global <git URL>`, npm links its temporary clone in as the installed package, unpacks the
// result through that link and deletes the clone. A real folder in the link's place keeps the result.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const clone = realpathSync(join(import.meta.dirname, '..'));
const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: stillLinking } = process.env;

if (prefix && !stillLinking && basename(clone).startsWith('git-clone')) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
