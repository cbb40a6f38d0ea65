import { fixturePath } from './home';

/** An entry for `test/fixtures/server.mjs`, which lists its flags: `fixtureServer(['--tools', '3'], { lazy: true })`. */
export function fixtureServer<Fields extends object>(flags: string[] = [], fields?: Fields) {
  return { command: process.execPath, args: [fixturePath('server.mjs'), ...flags], ...(fields as Fields) };
}
