import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { readPowerShell } from './powershell';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** Zero on Windows, which has no groups. */
  group: number;
  /** Resident memory. */
  kilobytes: number;
  /** Given on Windows only, where `parent` may name a process that has gone and whose id was used again. */
  startedAt?: number;
}

const WINDOWS_SCRIPT = `Get-CimInstance Win32_Process | ? CreationDate | % {
  "$($_.ProcessId) $($_.ParentProcessId) 0 $($_.WorkingSetSize -shr 10) $(([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds())" }`;

export function parseProcessTable(text: string): ProcessRow[] {
  return text.split('\n').flatMap((line) => {
    const [pid, parent = 0, group = 0, kilobytes, startedAt] = line.match(/\d+/g)?.map(Number) ?? [];
    return pid && kilobytes !== undefined ? [{ pid, parent, group, kilobytes, startedAt }] : [];
  });
}

/** Slim containers have no `ps`. */
function readProc(): ProcessRow[] {
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const status = readFileSync(`/proc/${pid}/status`, 'latin1');
      const field = (pattern: RegExp): number => Number(pattern.exec(status)?.[1] ?? 0);
      const [parent, group, kilobytes] = [
        field(/^PPid:\s*(\d+)/m),
        field(/^NSpgid:\s*(\d+)/m),
        field(/^VmRSS:\s*(\d+)/m),
      ];
      return [{ pid: Number(pid), parent, group, kilobytes }];
    } catch {
      return [];
    }
  });
}

async function read(platform: NodeJS.Platform): Promise<ProcessRow[]> {
  if (platform === 'linux') return readProc();
  if (platform === 'win32') return parseProcessTable(await readPowerShell(WINDOWS_SCRIPT, process.env));
  return parseProcessTable((await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,rss='])).stdout);
}

let reading: Promise<ProcessRow[]> | undefined;

/** Every process of the machine, or none if the system will not tell. Callers that ask together share one reading. */
export function readProcessTable(platform = process.platform): Promise<ProcessRow[]> {
  return (reading ??= read(platform)
    .catch(() => [])
    .finally(() => (reading = undefined)));
}

/** The rows that `isRoot` picks, and all that descend from them. */
export function withDescendants(table: ProcessRow[], isRoot: (row: ProcessRow) => boolean): ProcessRow[] {
  const found = new Set(table.filter(isRoot));
  for (const parent of found)
    for (const row of table)
      if (row.parent === parent.pid && (row.startedAt ?? 0) >= (parent.startedAt ?? 0)) found.add(row);
  return [...found];
}
