import type { Command } from 'commander';
import { processHost } from '../../core/system/process-host';
import { findDesktopApp } from '../desktop-app';
import { startDetached } from '../detached';
import { serve, servingVerb, type ServeOptions } from '../serving';

export function register(program: Command): void {
  servingVerb(program, 'window', 'the default: open the app, or serve where there is no desktop').action(
    async (options: ServeOptions) => {
      const app = findDesktopApp(processHost());
      if (!app) return serve(options);
      const flags = Object.entries({ 'mcp-config': options.mcpConfig, inline: options.inline, port: options.port })
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => `--${name}=${value}`);
      await startDetached(app, flags, { cwd: process.cwd(), env: process.env });
    },
  );
}
