/** As the editor holds it: no byte order mark, and a line feed for every line end. */
export const toEditorText = (file: string): string => file.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** The edited text with the file's byte order mark. Lines that were there keep their ends, and new ones follow suit. */
export function toFileText(edited: string, file: string): string {
  const endsByLine = new Map<string, string[]>();
  const oldEnds = file.match(/\r\n?|\n/g) ?? [];
  const oldLines = toEditorText(file).split('\n');
  for (let index = oldEnds.length - 1; index >= 0; index--) {
    if (!endsByLine.get(oldLines[index]!)?.push(oldEnds[index]!)) endsByLine.set(oldLines[index]!, [oldEnds[index]!]);
  }
  const lines = edited.split('\n');
  const ended = lines.slice(0, -1).map((line) => line + (endsByLine.get(line)?.pop() ?? oldEnds[0] ?? '\n'));
  return `${file.startsWith('\uFEFF') ? '\uFEFF' : ''}${ended.join('')}${lines.at(-1)}`;
}
