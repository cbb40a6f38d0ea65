/** The project that a caller works in. Programs with no project start in `/` or the home folder. */
export function clientFolder(home: string): string | undefined {
  const folder = process.cwd();
  return folder === home || /^(?:[A-Za-z]:)?[\\/]$/.test(folder) ? undefined : folder;
}
