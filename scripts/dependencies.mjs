// Installs the dependencies when one is missing or out of date, so that a fresh clone needs nothing but Node.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

const { packages } = readJson('package-lock.json');
const { dependencies, devDependencies } = packages[''];
const isCurrent = (name) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(join(root, manifest)) && readJson(manifest).version === packages[`node_modules/${name}`].version;
};

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isCurrent)) {
  console.error('Installing dependencies…');
  // `npm install --global <git URL>` passes its settings down to this one.
  const here = '--global=false --location=project --prefix=.';
  execSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error`, {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
