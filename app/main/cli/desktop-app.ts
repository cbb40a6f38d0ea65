import type { Host, Program } from '../core/host';

/** The desktop app, where there is one and a display. It takes `--hidden`, `--mcp-config`, `--inline` and `--port`. */
export function findDesktopApp(_host: Host): Program | undefined {
  return undefined; // PENDING
}
