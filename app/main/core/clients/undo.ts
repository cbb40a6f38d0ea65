import { clientIds, type ClientId } from '../../contract/commands/clients';
import { fail, message, type Message } from '../../contract/problems';
import { readBackup } from '../files/backups';
import { digest } from '../files/text';
import { editDocument, openDocument, toDocument } from './document';
import { readJournal, updateJournal } from './journal';
import type { Draft, FileChange } from './plans';
import { canonical, isSame, valueAt } from './raw';
import { clients } from './table';

/** Takes back the last write to that client, or to any. Servers that moved into Doforu stay there too. */
export async function planUndo(id: ClientId | undefined, home: string): Promise<Draft> {
  const lasts = (id ? [id] : clientIds).flatMap((each) =>
    readJournal(home, each)
      .writes.slice(-1)
      .map((write) => ({ client: clients[each], ...write })),
  );
  const time = Math.max(...lasts.map((write) => write.time));
  // Disconnecting every client at once is one change.
  const undoing = lasts.filter((write) => write.time === time);
  if (undoing.length === 0) fail('client-nothing-to-undo');

  const changes: FileChange[] = [];
  const kept: { name: string; reason: Message }[] = [];
  const notes: Message[] = [];
  for (const { client, files } of undoing) {
    for (const { path, backupId, digest: written, entries } of files) {
      const document = await openDocument(client, path);
      const original = await toDocument(client, path, backupId && readBackup(home, path, backupId));
      if (document.text !== undefined && digest(document.text) === written) {
        changes.push({ document, shown: original.folded.text, text: original.text, edits: [] });
        continue;
      }
      notes.push(message('undo-partial', { path }));
      const edits = entries.flatMap(({ at, name, digest: ours }) => {
        const [now, value] = [document, original].map(({ data }) => valueAt(data, [...at, name]));
        if (isSame(now, value)) return [];
        if (digest(canonical(now)) === ours) return [{ at, name, value }];
        kept.push({ name, reason: message('kept-edited-since') });
        return [];
      });
      if (edits.length === 0) continue;
      const shown = await editDocument(document, edits, original);
      changes.push({ document, shown, text: document.folded.unfold(shown), edits });
    }
  }
  const undone = (): void => {
    for (const { client } of undoing)
      updateJournal(home, client.id, ({ writes }) => ({ writes: writes.filter((write) => write.time !== time) }));
  };
  return { changes, kept, notes, undone };
}
