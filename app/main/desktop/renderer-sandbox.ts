import { EventEmitter, once } from 'node:events';
import { extname, join } from 'node:path';
import { app, protocol, session, type ProtocolRequest } from 'electron';
import { rendererDir } from '../core/system/process-host';

// A page from `file:` could read any file. One from this scheme can read the built interface alone.
const scheme = 'app';
export const rendererOrigin = `${scheme}://doforu`;

/** Must run before the app is ready. */
export function registerRendererScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true, codeCache: true } }]);
}

const served = new EventEmitter();

/** Resolves when the page next gets a file with this extension. */
export const whenServed = (extension: string): Promise<unknown> => once(served, extension);

function serveRenderer({ url }: ProtocolRequest, answer: (path: string) => void): void {
  // The URL parser has folded every `..`, and the path is not decoded, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const path = join(rendererDir(), pathname === '/' ? 'index.html' : pathname);
  answer(path);
  setImmediate(() => served.emit(extname(path)));
}

/** The page stays where it is, opens nothing, and may ask the system for nothing but to copy text. */
export function confineRenderer(): void {
  // `protocol.handle` would load Node's fetch and stream each file through this thread, which is busy starting the core.
  protocol.registerFileProtocol(scheme, serveRenderer);

  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  // The spell checker would download its dictionaries from Google.
  session.defaultSession.setSpellCheckerLanguages([]);

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => {
      if (!event.url.startsWith(`${rendererOrigin}/`)) event.preventDefault();
    });
  });
}
