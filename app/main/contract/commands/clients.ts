import { z } from 'zod';
import { clientIds, type ClientId, type Dialect } from '../client-ids';
import { returns } from '../command';
import type { Entry, Transport } from '../entry';
import type { Message, Problem } from '../problems';
import type { Change } from './config';

export { clientIds, type ClientId, type Dialect };

interface ClientFile {
  client: Dialect;
  clientName: string;
  path: string;
  /** The folder, for a project's file. */
  project?: string;
  servers: number;
}

export interface ImportCandidate {
  /** The name that it gets in Doforu. */
  name: string;
  /** `new`; `present` when Doforu has it already; `renamed` when a different server has its name. */
  status: 'new' | 'present' | 'renamed';
  /** More than one when several clients have the same server. */
  sources: { client: Dialect; clientName: string; path: string; name: string }[];
  transport: Transport;
  /** The command line or URL, masked. */
  target: string;
  /** How many values look like keys in plain text. */
  plainSecrets: number;
}

export type ImportProblem = Problem & { server: string | null; path: string };

export interface ImportPlan {
  files: ClientFile[];
  candidates: ImportCandidate[];
  problems: ImportProblem[];
}

export interface ClientStatus {
  id: ClientId;
  name: string;
  /** The global file in use, or the one that connecting would create. */
  path: string;
  installed: boolean;
  /** Its file has Doforu's entry. */
  connected: boolean;
  profile?: string;
  /** It has a session with the gateway now. */
  online: boolean;
  needsRestart: boolean;
  canUndo: boolean;
  tools: number;
  toolCap?: number;
  servers: { name: string; via: 'doforu' | 'direct'; drifted?: boolean }[];
  problem?: Problem;
}

/** What a write to clients' files would do. `applyClientPlan` does exactly this, or refuses if a file has changed. */
export interface ClientPlan {
  planId: string;
  /** Unified diffs. */
  files: { path: string; diff: string }[];
  /** Entries that go into Doforu on connect, or back to the client on disconnect. */
  moved: string[];
  /** Entries that stay where they are, and why. `cause` is the server's own problem, which follows the reason. */
  kept: { name: string; reason: Message; cause?: Message }[];
  /** Servers that the client did not have. */
  gained: string[];
  notes: Message[];
}

const client = z.enum(clientIds);
const importScope = z.object({
  client: z.enum([...clientIds, 'doforu']).optional(),
  file: z.string().optional(),
  /** A folder to search beside the remembered ones. */
  project: z.string().optional(),
});

export const clientCommands = {
  previewImport: returns<ImportPlan>().given(importScope),
  /** The entries as they would be written, plain-text keys included: for `import --dry-run`. */
  dryRunImport: returns<{ servers: Record<string, Entry>; problems: ImportProblem[] }>().given(importScope),
  /** Without `names`, every candidate. */
  importServers: returns<ImportPlan & Partial<Change> & { added: string[] }>().given(
    importScope.extend({ names: z.array(z.string()).optional(), moveSecrets: z.boolean().optional() }),
  ),
  addProjectFolder: returns().given(z.object({ folder: z.string() })),
  listClients: returns<ClientStatus[]>().given(z.object({})),
  planConnect: returns<ClientPlan>().given(z.object({ client, profile: z.string().optional() })),
  /** Without `client`, every connected one. */
  planDisconnect: returns<ClientPlan>().given(z.object({ client: client.optional() })),
  /** Takes back the last write to that client, or to any. */
  planUndo: returns<ClientPlan>().given(z.object({ client: client.optional() })),
  planResolveDrift: returns<ClientPlan>().given(
    z.object({ client, server: z.string(), keep: z.enum(['doforu', 'client']) }),
  ),
  applyClientPlan: returns().given(z.object({ planId: z.string() })),
};
