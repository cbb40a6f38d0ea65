import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface Flags {
  /** Start in the tray, with no window. */
  hidden: boolean;
  file?: string;
  inline?: string;
  port?: number;
}

/** Chromium's own switches share the command line, so unknown ones pass. */
export function parseFlags(args: string[], cwd: string): Flags {
  const text = { type: 'string' } as const;
  const options = { hidden: { type: 'boolean' }, 'mcp-config': text, inline: text, port: text } as const;
  const { values } = parseArgs({ args, options, strict: false });

  const valueOf = (name: 'mcp-config' | 'inline' | 'port'): string | undefined => {
    const value = values[name];
    if (value === undefined || (typeof value === 'string' && value && !value.startsWith('--'))) return value;
    throw new Error(`--${name} needs a value.`);
  };
  const [file, inline, port] = [valueOf('mcp-config'), valueOf('inline'), valueOf('port')];
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
    throw new Error(`--port needs a number from 0 to 65535, not "${port}".`);
  }
  return {
    hidden: values.hidden === true,
    file: file && resolve(cwd, file),
    inline: inline && resolve(cwd, inline),
    port: port ? Number(port) : undefined,
  };
}
