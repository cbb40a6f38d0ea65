import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { LogEntry } from '../../contract/commands/servers';
import { count, say, warn } from '../output';
import { withDoforu } from '../session';
import { verb, type VerbOptions } from '../verb';

const POLL_MS = 100;

const entryText = ({ time, level, source, event, text }: LogEntry): string =>
  `${new Date(time).toISOString()} ${level.padEnd(5)} ${event ?? source}  ${text}`;

export function register(program: Command): void {
  verb(program, 'logs <server>', "print a server's log")
    .option('-f, --follow', 'keep printing new lines')
    .option('--json', 'print one JSON object a line')
    .action((name: string, options: VerbOptions & { follow?: boolean }) =>
      withDoforu(options, async (call, { attached }) => {
        const toLine = options.json ? (entry: LogEntry) => JSON.stringify(entry) : entryText;
        for (let after: number | undefined; ; await delay(POLL_MS)) {
          const { entries, cursor, dropped } = await call('readLogs', { name, after });
          if (dropped && after !== undefined) warn(`(${count(dropped, 'line')} skipped)`);
          if (entries.length) say(entries.map(toLine).join('\n'));
          if (!options.follow) return;
          if (!attached) return warn('Doforu is not running for this file, so no more lines will come.');
          after = cursor;
        }
      }),
    );
}
