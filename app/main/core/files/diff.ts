const CONTEXT_LINES = 3;
/** The search takes time quadratic in the number of changed lines. Past this, one block replaces another. */
const MAX_EDIT_LINES = 2000;

const splitLines = (text: string): string[] => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);

/** A unified diff, or an empty string when no line differs. */
export async function unifiedDiff(path: string, before: string, after: string): Promise<string> {
  const [oldAll, newAll] = [splitLines(before), splitLines(after)];
  const shared = Math.min(oldAll.length, newAll.length);
  let prefix = 0;
  while (prefix < shared && oldAll[prefix] === newAll[prefix]) prefix++;
  if (prefix === oldAll.length && prefix === newAll.length) return '';
  let suffix = 0;
  while (suffix < shared - prefix && oldAll.at(-1 - suffix) === newAll.at(-1 - suffix)) suffix++;

  const skipped = Math.max(prefix - CONTEXT_LINES, 0);
  const [oldLines, newLines] = [oldAll, newAll].map((lines) =>
    lines.slice(skipped, lines.length - suffix + CONTEXT_LINES).map((line) => `${line}\n`),
  ) as [string[], string[]];

  const { structuredPatch } = await import('diff');
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDIT_LINES };
  const marked = (mark: string, from: string[], start: number, end: number): string[] =>
    from.slice(start, end).map((line) => mark + line);
  const hunks = structuredPatch('', '', oldLines.join(''), newLines.join(''), '', '', options)?.hunks ?? [
    {
      oldStart: 1,
      oldLines: oldLines.length,
      newStart: 1,
      newLines: newLines.length,
      lines: [
        ...marked(' ', oldAll, skipped, prefix),
        ...marked('-', oldAll, prefix, oldAll.length - suffix),
        ...marked('+', newAll, prefix, newAll.length - suffix),
        ...marked(' ', oldAll, oldAll.length - suffix, oldAll.length - suffix + CONTEXT_LINES),
      ],
    },
  ];
  const range = (start: number, count: number): string => `${start + skipped - (count ? 0 : 1)},${count}`;
  const body = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join('\n')}\n`,
  );
  return `--- ${path}\n+++ ${path}\n${body.join('')}`;
}
