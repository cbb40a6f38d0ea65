import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';
import { rendererDir } from '../core/system/process-host';

// A page from `file:` could read any file. One from this scheme can read the built interface alone.
const scheme = 'app';
export const rendererOrigin = `${scheme}://doforu`;

const contentTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Must run before the app is ready. */
export function registerRendererScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true, codeCache: true } }]);
}

async function serveRenderer(request: Request): Promise<Response> {
  // The URL parser has folded every `..`, and the path is not decoded, so it cannot leave the folder.
  const { pathname } = new URL(request.url);
  const path = join(rendererDir(), pathname === '/' ? 'index.html' : pathname);
  const headers = { 'content-type': contentTypes[extname(path)] ?? 'application/octet-stream' };
  return readFile(path).then(
    (body) => new Response(body, { headers }),
    () => new Response(null, { status: 404 }),
  );
}

/** The page stays where it is, opens nothing, and may ask the system for nothing but to copy text. */
export function confineRenderer(): void {
  protocol.handle(scheme, serveRenderer);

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
