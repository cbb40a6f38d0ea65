import { dirname } from 'node:path';
import type { ClientPlan } from '../../contract/commands/clients';
import type { Entry } from '../../contract/entry';
import { fail, message, type Message } from '../../contract/problems';
import { defineServer, withUniqueNames, type Definition } from '../config/definition';
import type { EntryEdit } from './document';
import { exposedTools } from '../gateway/route';
import { serverHandlers } from '../servers/handlers';
import { isAllowed } from '../servers/patterns';
import type { Services } from '../services';
import type { Client } from './client';
import { GATEWAY_NAME, gatewayEntry, selectionOf } from './gateway-entry';
import { addServers } from './import';
import { updateJournal, type Origin } from './journal';
import type { Found } from './listing';
import { mergeServers, type Candidate } from './merge';
import { changesOf, isReadOnly, type Draft } from './plans';
import { entriesOf, isSame, valueAt, type Raw } from './raw';
import { readEntry } from './read-entry';
import { isTracked, readRules, survey, type Survey } from './survey';

/** Doforu cannot stand in for these: without them the server would lose its sandbox or its credentials. */
const CLIENT_ONLY_KEYS = ['sandboxEnabled', 'headersHelper', 'authProviderType', 'remote', 'dev', 'watchPaths'];

interface Trial {
  tools: string[];
  /** The tools that Doforu's own entry hides. */
  hidden: string[];
  cause?: Message;
}

/** Connects the server in Doforu. An unset variable counts as a failure, since the client may have had its value. */
async function tryServer({ name, status, entry }: Candidate, services: Services, signal?: AbortSignal): Promise<Trial> {
  const unset = (warnings: Message[]): Message | undefined =>
    warnings.find(({ code }) => code === 'undefined-env-vars');
  if (status !== 'present') {
    const { tools, problem, warnings } = await serverHandlers(services).testEntry({ entry }, { signal });
    return { tools, hidden: [], cause: problem ?? unset(warnings) };
  }
  const server = services.pool.get(name);
  await server.settled();
  const { problem, warnings } = server.summary();
  const tools = [...(server.catalogue?.tools.keys() ?? [])];
  const hidden = server.allTools.map((tool) => tool.name).filter((tool) => !tools.includes(tool));
  return { tools, hidden, cause: problem ?? unset(warnings) };
}

/** Why an entry stays in its client, as far as that shows without starting it. */
async function reasonToStay(
  found: Found,
  candidate: Candidate,
  files: Survey,
  services: Services,
): Promise<Message | undefined> {
  const { path, raw, entry, name, project } = found;
  const client = files.client.name;
  const key = CLIENT_ONLY_KEYS.find((one) => valueAt(raw, [one]));
  const namesake = services.config.definitions.find((one) => one.name === name && one.origin !== 'bundled');
  const file = files.listings.find((listing) => listing.path === path)!;
  if (await isTracked(file, files)) return message('client-file-tracked', { path });
  if (isReadOnly(path)) return message('file-read-only', { path });
  if (entry.disabled) return message('kept-switched-off', { client });
  if (key) return message('kept-client-only', { key, client });
  if (candidate.entry.disabled) return message('kept-off-in-doforu');
  if (candidate.status === 'renamed' && !project && namesake?.projects.length === 0)
    return message('kept-drifted', { name });
  const needsFolder = entry.scope === 'workspace' || (!entry.cwd && entry.args?.includes('.'));
  return needsFolder && files.client.id === 'claude-desktop' ? message('kept-no-folder', { client }) : undefined;
}

/** The keys of an entry that hold its approvals, which stay with it when it keeps its name. */
function approvalsOf({ client, raw }: Found): Raw {
  const isSet = (value: unknown): boolean =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : !!value;
  return Object.fromEntries(
    entriesOf(raw).filter(([key, value]) => client.approvalKeys?.includes(key) && isSet(value)),
  );
}

/** What hides again the tools that this client's entry hid and Doforu's does not. */
function narrowing({ entry }: Found, { entry: own, serverName }: Definition): { hide: string[]; only: string[] } {
  const rules = (tools: string[] = []): string[] => tools.map((tool) => `${serverName}/${tool}`);
  const allowed = isSame(entry.allowedTools, own.allowedTools) ? undefined : entry.allowedTools;
  const denied = allowed?.length === 0 ? ['*'] : entry.deniedTools?.filter((tool) => !own.deniedTools?.includes(tool));
  return { hide: rules(denied), only: rules(allowed) };
}

export async function planConnect(
  client: Client,
  profileName: string | undefined,
  services: Services,
  signal?: AbortSignal,
): Promise<Draft> {
  const { config, host, pool, settings } = services;
  const { profiles, projectFolders } = settings.current;
  const profile = profiles.find(({ name }) => name === profileName);
  if (profileName && !profile) fail('client-profile-unknown', { name: profileName });
  const files = await survey(client, services);
  const [main] = files.documents;
  const { path, data } = main!;
  if (files.documents.some((document) => document.path === config.state.path))
    fail('client-is-source', { path: config.state.path });
  if (isReadOnly(path)) fail('file-read-only', { path });
  const { at: root } = client.sections(data, path)[0]!;
  const gateways = files.listings.flatMap((listing) => listing.gateways);
  const previous = gateways.find((one) => !one.project && !selectionOf(one.entry).server);
  if (!previous && valueAt(data, [...root, GATEWAY_NAME]) !== undefined) fail('client-name-taken', { path });

  const candidates = await mergeServers(
    files.listings.flatMap(({ servers }) => servers),
    services,
  );
  const verdicts = await Promise.all(
    candidates.flatMap((candidate) => {
      let trial: Promise<Trial> | undefined;
      return candidate.sources.map(async (found) => {
        const stays = await reasonToStay(found, candidate, files, services);
        if (stays) return { found, candidate, reason: stays, tools: [] };
        const { tools, hidden, cause } = await (trial ??= tryServer(candidate, services, signal));
        const sees = (tool: string): boolean => isAllowed(tool, found.entry.allowedTools, found.entry.deniedTools);
        const pick = profile?.servers.find(({ name }) => name === candidate.name);
        let reason = cause && message('kept-not-connected', { cause: cause.message });
        if (hidden.some(sees))
          reason ??= message('kept-tools-hidden', { client: client.name, tools: hidden.filter(sees).join(', ') });
        if (profile && (!pick || tools.some((tool) => sees(tool) && pick.tools?.includes(tool) === false))) {
          reason ??= message('kept-not-in-profile', { profile: profile.name });
        }
        return { found, candidate, reason, tools: tools.filter(sees) };
      });
    }),
  );
  const moving = verdicts.filter(({ reason }) => !reason);
  const added = new Map(
    moving
      .filter(({ candidate }) => candidate.status !== 'present')
      .map(({ candidate }) => [candidate.name, candidate.entry]),
  );
  const definitions = withUniqueNames([
    ...config.definitions.filter(({ name }) => !added.has(name)),
    ...[...added].map(([name, entry]) => defineServer(name, entry, dirname(config.state.path), host.home)),
  ]);
  const definitionOf = (name: string): Definition | undefined => definitions.find((one) => one.name === name);

  // Connecting again keeps what the last time hid, but for the servers that move now.
  const old = previous ? selectionOf(previous.entry) : {};
  const movingNames = moving.map(({ candidate }) => definitionOf(candidate.name)!.serverName);
  const hide = [
    ...(old.hide ?? []).filter((rule) => !movingNames.includes(rule)),
    ...gateways.flatMap(({ entry }) => selectionOf(entry).server ?? []),
  ];
  const only = [...(old.only ?? [])];
  const kept: ClientPlan['kept'] = files.listings.flatMap(({ unreadable }) =>
    unreadable.map(({ name, problem }) => ({ name, reason: problem })),
  );
  const notes: Message[] = [];
  const edits: (EntryEdit & { path: string })[] = [];
  const origins: Origin[] = [];
  const isNamed = readRules(files, projectFolders);
  let callLimit = previous?.entry.toolCallTimeoutMs ?? 0;

  for (const { found, candidate, reason } of verdicts) {
    const { path, project, at, name, raw, entry } = found;
    if (reason) {
      kept.push({ name, reason });
      // Else the client would see the server twice, or one that it had switched off.
      const twin = definitionOf(candidate.name) ?? (project ? undefined : definitionOf(name));
      if (twin && (!project || isSame(twin.projects, [project]))) hide.push(twin.serverName);
      continue;
    }
    const definition = definitionOf(candidate.name)!;
    const { serverName } = definition;
    const [approvals, narrowed] = [approvalsOf(found), narrowing(found, definition)];
    origins.push({ server: candidate.name, entry: definition.entry, path, project, at, name, raw });
    if (Object.keys(approvals).length > 0 || isNamed(name)) {
      const limits: Entry = { timeout: entry.timeout, toolCallTimeoutMs: entry.toolCallTimeoutMs };
      edits.push({
        path,
        at,
        name,
        value: { ...gatewayEntry(client, at, host, { server: serverName, ...narrowed }, limits), ...approvals },
      });
      notes.push(message('connect-own-name', { name }));
      hide.push(serverName);
      continue;
    }
    edits.push({ path, at, name, value: undefined });
    hide.push(...narrowed.hide);
    only.push(...narrowed.only);
    callLimit = Math.max(callLimit, entry.toolCallTimeoutMs ?? 0);
  }

  const selection = { profile: profileName, hide, only };
  const place = previous ?? { path, at: root, name: GATEWAY_NAME };
  // The client's limit now covers every server behind the entry, so it may only grow.
  const limits = callLimit > (client.defaultCallTimeoutMs ?? 60_000) ? { toolCallTimeoutMs: callLimit } : {};
  const value = { ...gatewayEntry(client, place.at, host, selection, limits), ...(previous && approvalsOf(previous)) };
  edits.push({ path: place.path, at: place.at, name: place.name, value });
  if (readEntry(place.name, value, { client, places: files.places, settings: [data] }).entry.disabled) {
    notes.push(message('connect-gateway-off', { client: client.name }));
  }

  const exposed = [...exposedTools(pool, profiles, selection)].filter(([server]) => !added.has(server.definition.name));
  const tools = [
    ...exposed.flatMap(([, names]) => names),
    ...moving.flatMap((one) => (added.has(one.candidate.name) ? one.tools : [])),
  ].length;
  if (client.toolCap && tools > client.toolCap)
    notes.push(message('connect-past-cap', { client: client.name, cap: client.toolCap, tools }));
  const had = new Set([
    ...candidates.map(({ name }) => name),
    ...[...(previous ? exposedTools(pool, profiles, old).keys() : [])].map((server) => server.definition.name),
  ]);

  return {
    files: added.size > 0 ? [{ path: config.state.path, diff: await config.preview(() => added) }] : [],
    changes: await changesOf(files.documents, edits),
    moved: moving.map(({ found }) => found.name),
    kept,
    gained: exposed.map(([server]) => server.definition.name).filter((name) => !had.has(name)),
    notes,
    // Our file comes first, so that a crash in between leaves a server in both places and never in neither.
    async prepare() {
      const gone = moving.find(
        ({ candidate: { name, status } }) =>
          status === 'present' &&
          !config.definitions.some((now) => now.name === name && isSame(now.entry, definitionOf(name)!.entry)),
      );
      if (gone) fail('client-file-changed', { path: config.state.path });
      if (added.size > 0) await addServers(added, services);
      const isReplaced = (old: Origin): boolean =>
        origins.some(({ server, project }) => old.server === server && old.project === project);
      updateJournal(host.home, client.id, (journal) => ({
        origins: [...journal.origins.filter((old) => !isReplaced(old)), ...origins],
      }));
    },
  };
}
