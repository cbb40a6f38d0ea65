import { clientIds, type ClientId } from '../../contract/commands/clients';
import type { Entry } from '../../contract/entry';
import { fail, message, toProblem } from '../../contract/problems';
import { selectedServers, type Exposure } from '../gateway/route';
import type { Services } from '../services';
import type { EntryEdit } from './document';
import { exportServer } from './export';
import { selectionOf } from './gateway-entry';
import { launchKey, launchKeys } from './identity';
import { readJournal } from './journal';
import type { Found } from './listing';
import { changesOf, isReadOnly, type Draft } from './plans';
import { entriesOf, isSame, valueAt } from './raw';
import { isTracked, survey, type Survey } from './survey';
import { clients } from './table';

type Disconnection = Required<Pick<Draft, 'changes' | 'moved' | 'kept' | 'gained' | 'notes' | 'secrets'>>;

/** The entry as this client had it, with the tools that its route hid. */
function asSeen({ server, shows }: Exposure): Entry {
  const { entry } = server.definition;
  const hidden = [...(server.catalogue?.tools.keys() ?? [])].filter((tool) => !shows(tool));
  return hidden.length > 0 ? { ...entry, deniedTools: [...(entry.deniedTools ?? []), ...hidden] } : entry;
}

/** Doforu's own servers, and an administrator's, are not the user's to take along. */
const isUsers = ({ server: { definition } }: Exposure): boolean =>
  definition.origin === 'file' && !definition.entry.args?.[0]?.startsWith('./mcp-servers/');

/** Replaces each entry that leads to Doforu with the servers that the client got through it. */
async function release(files: Survey, gateways: Found[], plan: Disconnection, services: Services): Promise<void> {
  const { client, places, documents, listings } = files;
  const { origins } = readJournal(places.home, client.id);
  const direct = listings.flatMap(({ servers }) => servers);
  const edits = new Map<string, EntryEdit & { path: string }>();
  const keyOf = ({ path, at, name }: Pick<Found, 'path' | 'at' | 'name'>): string => JSON.stringify([path, at, name]);
  for (const { path, at, name } of gateways) edits.set(keyOf({ path, at, name }), { path, at, name, value: undefined });

  // An entry under a server's own name comes first, since that server goes back to its place.
  const served = new Set<string>();
  for (const gateway of gateways.toSorted(
    (a, b) => Number(!selectionOf(a.entry).server) - Number(!selectionOf(b.entry).server),
  )) {
    const selection = selectionOf(gateway.entry);
    for (const exposure of selectedServers(services.pool, services.settings.current.profiles, selection)) {
      const { definition } = exposure.server;
      const known = origins.filter(
        ({ server, path }) => server === definition.name && documents.some((one) => one.path === path),
      );
      if (
        !selection.server &&
        (served.has(definition.name) || (known.length === 0 && (definition.entry.disabled || !isUsers(exposure))))
      )
        continue;
      served.add(definition.name);
      if (!selection.server && known.length === 0) {
        const keys = await launchKeys(definition.entry, services.secrets);
        if (direct.some(({ entry, project }) => !project && keys.includes(launchKey(entry)))) continue;
        if (definition.projects.length > 0) {
          plan.kept.push({ name: definition.name, reason: message('kept-for-project', { client: client.name }) });
          continue;
        }
      }

      const fresh = { ...gateway, name: definition.name };
      for (const { path, at, name } of selection.server ? [gateway] : known.length > 0 ? known : [fresh]) {
        const key = keyOf({ path, at, name });
        const present = edits.has(key)
          ? edits.get(key)!.value
          : valueAt(documents.find((one) => one.path === path)!.data, [...at, name]);
        if (present !== undefined) {
          plan.kept.push({ name, reason: message('kept-has-own', { client: client.name }) });
          continue;
        }
        const origin = known.find((one) => keyOf(one) === key);
        let value = origin?.raw;
        if (!origin || !isSame(origin.entry, definition.entry)) {
          const exported = await exportServer(
            { ...definition, entry: asSeen(exposure) },
            { client, at, name },
            places,
            services,
          );
          plan.notes.push(...exported.notes);
          plan.secrets.push(...exported.secrets);
          value = exported.raw;
        }
        // Approvals given since then stand in the entry that is being replaced.
        const approvals = entriesOf(selection.server && gateway.raw).filter(([one]) =>
          client.approvalKeys?.includes(one),
        );
        edits.set(key, { path, at, name, value: { ...(value as object), ...Object.fromEntries(approvals) } });
        (origin || selection.server ? plan.moved : plan.gained).push(name);
      }
    }
  }
  plan.changes.push(...(await changesOf(documents, [...edits.values()])));
}

/** Without `id`, every connected client. */
export async function planDisconnect(id: ClientId | undefined, services: Services): Promise<Draft> {
  const plan: Disconnection = { changes: [], moved: [], kept: [], gained: [], notes: [], secrets: [] };
  for (const client of (id ? [id] : clientIds).map((each) => clients[each])) {
    try {
      const files = await survey(client, services);
      const gateways: Found[] = [];
      for (const listing of files.listings.filter((one) => one.gateways.length > 0)) {
        const { path } = listing;
        if (plan.changes.some(({ document }) => document.path === path)) continue;
        if (isReadOnly(path)) fail('file-read-only', { path });
        if (await isTracked(listing, files)) plan.notes.push(message('client-file-tracked', { path }));
        else gateways.push(...listing.gateways);
      }
      if (gateways.length > 0) await release(files, gateways, plan, services);
    } catch (error) {
      // One client's broken file must not keep the others tied to Doforu.
      if (id) throw error;
      plan.notes.push(toProblem(error));
    }
  }
  if (plan.changes.length === 0 && plan.notes.length === 0) {
    if (id) fail('client-not-connected', { client: clients[id].name });
    fail('client-none-connected');
  }
  return { ...plan, moved: [...new Set(plan.moved)], gained: [...new Set(plan.gained)] };
}
