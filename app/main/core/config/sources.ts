import { dirname } from 'node:path';
import { fail, type Problem } from '../../contract/problems';
import { readText } from '../files/text';
import type { Host } from '../host';
import { define, withUniqueNames, type Definition, type Provenance } from './definition';
import { MAX_CONFIG_BYTES, parseDocument } from './document';
import type { NormalEntry } from './entry';
import { isOwnEntry } from './own-entry';
import { escapeLiteral } from './variables';

/** What one file holds, whatever its dialect. */
export interface SourceEntries {
  entries: Map<string, NormalEntry>;
  problems: Problem[];
}

/** What runs until there is a file, and what the first save starts from. */
export const DEFAULT_TEXT = `{
  "mcpServers": {
    "time": {
      "command": "node",
      "args": ["./mcp-servers/time-server/index.js"]
    }
  }
}
`;

export function parseOwnFormat(text: string, path: string): SourceEntries {
  const { entries, warnings } = parseDocument(text, path);
  return { entries, problems: warnings.map(({ warning }) => warning) };
}

export function defineAll({ entries }: SourceEntries, host: Host, provenance: Omit<Provenance, 'home'>): Definition[] {
  return [...entries]
    .filter(([, { entry }]) => !isOwnEntry(entry, host))
    .map(([name, normal]) => define(name, normal, { ...provenance, home: host.home }));
}

/**
 * The servers of one file, for a scoped run in `cwd`. Throws a `ProblemError` when the file is missing, is not JSON
 * or is not an object; `problems` stop nothing.
 */
export function readDefinitions(
  host: Host,
  path: string,
  cwd: string,
): { definitions: Definition[]; problems: Problem[] } {
  const source = parseOwnFormat(readText(path, MAX_CONFIG_BYTES) ?? fail('config-not-found', { path }), path);
  const definitions = defineAll(source, host, { origin: 'file', readOnly: true, baseDir: dirname(path), folder: cwd });
  return {
    definitions: withUniqueNames(definitions).map((definition) =>
      definition.entry.cwd
        ? definition
        : { ...definition, entry: { ...definition.entry, cwd: escapeLiteral(cwd, 'cwd') } },
    ),
    problems: source.problems,
  };
}
