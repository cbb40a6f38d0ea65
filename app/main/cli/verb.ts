import { resolve } from 'node:path';
import type { Command } from 'commander';

export interface VerbOptions {
  /** Absolute. */
  mcpConfig?: string;
  json?: boolean;
  yes?: boolean;
}

/** Options that several verbs take: `.option(...JSON_OPTION)`. */
export const JSON_OPTION = ['--json', 'print JSON'] as const;
export const APPROVE_OPTION = ['-y, --yes', 'approve the commands of an mcp.json in the working directory'] as const;

export const absolute = (path: string): string => resolve(path);

/** A verb with the option that they all have. `usage` is its name and arguments, as in `logs <server>`. */
export function verb(program: Command, usage: string, description: string): Command {
  return program.command(usage).description(description).option('--mcp-config <file>', 'the mcp.json to use', absolute);
}
