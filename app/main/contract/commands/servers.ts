import { z } from 'zod';
import { returns } from '../command';
import { entrySchema, type Transport } from '../entry';
import type { Message, Problem } from '../problems';

export type ServerState = 'connected' | 'connecting' | 'retrying' | 'needs-input' | 'failed' | 'asleep' | 'disabled';

export interface ServerSummary {
  /** The key in `mcp.json`. */
  name: string;
  /** The name in tool names and in `/servers/<name>/mcp`. */
  serverName: string;
  origin: 'file' | 'inline' | 'bundled';
  readOnly: boolean;
  transport: Transport;
  /** The command line or URL as typed, masked. */
  target: string;
  scope: 'shared' | 'workspace';
  projects: string[];
  state: ServerState;
  /** The tools that clients see, of `totalTools`. */
  tools: number;
  totalTools: number;
  /** An estimate of what those tools cost in a model's context. */
  tokens: number;
  problem?: Problem;
  /** What is amiss while the server works. One may have a fix. */
  warnings: Problem[];
  /** `failOnStartupError` is set and the first connect failed. */
  failedAtStartup?: boolean;
  /** A first start through `npx`, `uvx` or `docker`. */
  downloading?: boolean;
  retry?: { attempt: number; maxAttempts: number; at: number };
  /** What the server says of itself. */
  info?: { name: string; version: string; protocol: string; resources: boolean; prompts: boolean };
  signedIn?: boolean;
}

export interface ToolInfo {
  server: string;
  name: string;
  title?: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: Record<string, unknown>;
  enabled: boolean;
  tokens: number;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

export interface LogEntry {
  /** Rises by one. Entries of earlier runs count up to zero. */
  seq: number;
  time: number;
  source: 'stderr' | 'stdout' | 'protocol' | 'lifecycle';
  level: LogLevel;
  /** For lifecycle entries, such as `connect_failed`. */
  event?: string;
  /** Masked. May hold ANSI colours. */
  text: string;
}

export interface LogPage {
  entries: LogEntry[];
  cursor: number;
  /** The entries after the caller's cursor that are no longer in memory. */
  dropped: number;
}

export interface ServerUsage {
  name: string;
  /** Of the whole process tree. */
  memoryBytes?: number;
  lastUsed?: number;
}

const name = z.string().min(1);

export const serverCommands = {
  restart: returns().given(z.object({ name })),
  /** Hidden tools included. Waits for a first attempt only where nothing is cached. */
  listTools: returns<ToolInfo[]>().given(z.object({ name: name.optional() })),
  /** Connects an unsaved entry once and ends it. */
  testEntry: returns<{ tools: string[]; problem?: Problem; warnings: Message[] }>().given(
    z.object({ name: name.optional(), entry: entrySchema }),
  ),
  /** The entries after the cursor, waiting briefly for some; without one, the latest. */
  readLogs: returns<LogPage>().given(z.object({ name, after: z.number().optional() })),
  /** Measured on demand and kept out of the snapshot, so that an idle Doforu does no work. */
  usage: returns<ServerUsage[]>().given(z.object({})),
};
