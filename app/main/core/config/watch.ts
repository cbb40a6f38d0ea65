import { existsSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { realTarget } from '../files/write';

/** The path itself, or the first folder on the way to it that does not exist yet. */
const firstMissing = (path: string): string =>
  existsSync(dirname(path)) || dirname(path) === path ? path : firstMissing(dirname(path));

function watchName(path: string, onEvent: () => void): FSWatcher {
  // The folder and not the file, which editors replace. The folder's own name comes when it is removed.
  const names = [basename(path), basename(dirname(path))].map((name) => name.toLowerCase());
  return watch(dirname(path), { persistent: false }, (_event, name) => {
    if (!name || names.includes(name.toLowerCase())) onEvent();
  }).on('error', onEvent);
}

/**
 * Reports any event on these files or on what they link to, whether or not they exist. Links and folders are
 * looked up once, so the caller watches anew after each event. Gives the function that stops watching.
 */
export function watchFiles(paths: string[], onEvent: () => void): () => void {
  const watchers: FSWatcher[] = [];
  for (const path of new Set(paths)) {
    try {
      for (const name of new Set([path, realTarget(path)])) watchers.push(watchName(firstMissing(name), onEvent));
    } catch {
      // A folder that cannot be watched is still read on every save and reload.
    }
  }
  return () => watchers.forEach((watcher) => watcher.close());
}
