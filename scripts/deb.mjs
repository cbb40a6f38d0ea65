import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// What Electron links against. The alternatives are the names since Debian 13 and Ubuntu 24.04.
const depends = [
  'libgtk-3-0 | libgtk-3-0t64',
  'libasound2t64 | libasound2',
  'libnss3',
  'libgbm1',
  'libnotify4',
  'xdg-utils',
];

const fields = (record, separator) =>
  Object.entries(record)
    .map(([name, value]) => `${name}${separator}${value}\n`)
    .join('');

/** Wraps the unpacked app as a .deb. It has no install scripts, so it can touch nothing in a home folder. */
export function buildDeb(unpacked, { name, productName, version, description }) {
  const architecture = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
  const tree = 'dist/deb';
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  rmSync(tree, { recursive: true, force: true });

  cpSync(unpacked, place(`opt/${name}`), { recursive: true });
  symlinkSync(`/opt/${name}/${name}`, place(`usr/bin/${name}`));
  symlinkSync(`/opt/${name}/resources/bin/doforu`, place('usr/bin/doforu'));
  cpSync('LICENSE', place(`usr/share/doc/${name}/copyright`));
  for (const icon of readdirSync('resources/icons')) {
    cpSync(`resources/icons/${icon}`, place(`usr/share/icons/hicolor/${icon.replace('.png', '')}/apps/${name}.png`));
  }
  const entry = {
    Type: 'Application',
    Name: productName,
    Comment: description,
    Exec: `/opt/${name}/${name}`,
    Icon: name,
    Categories: 'Development;',
    StartupWMClass: name,
  };
  writeFileSync(place(`usr/share/applications/${name}.desktop`), `[Desktop Entry]\n${fields(entry, '=')}`);

  const control = {
    Package: name,
    // To dpkg, 1.0.0~beta comes before 1.0.0, and 1.0.0-beta after it.
    Version: version.replace('-', '~'),
    Architecture: architecture,
    Maintainer: `The ${productName} authors`,
    'Installed-Size': parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' })),
    Depends: depends.join(', '),
    Suggests: 'gnome-keyring',
    Section: 'devel',
    Priority: 'optional',
    Description: `Manager for MCP servers\n ${description}`,
  };
  writeFileSync(place('DEBIAN/control'), fields(control, ': '));

  execFileSync('chmod', ['-R', 'u+w,go=rX', tree]);
  // Chromium's sandbox needs its helper where the system denies user namespaces, as Ubuntu 24.04 does.
  chmodSync(place(`opt/${name}/chrome-sandbox`), 0o4755);
  const file = `dist/${name}-${version}-linux-${architecture}.deb`;
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zxz', '-z3', '--build', tree, file]);
  rmSync(tree, { recursive: true });
  return [file];
}
