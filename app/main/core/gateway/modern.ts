import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY, LOG_LEVEL_META_KEY } from '@modelcontextprotocol/server';
import { createMcpHandler, McpServer, type McpHttpHandler, type ServerContext } from '@modelcontextprotocol/server';
import type { ConnectedClient } from '../../contract/commands/gateway';
import { message } from '../../contract/problems';
import { isObject } from '../files/jsonc';
import { within } from '../system/waiting';
import { firstRoot, type CallingClient } from './caller';
import { introduce } from './introduction';
import { ASKING_METHODS, METHODS, type RoutedCaller } from './methods';
import { PRESENT_FOR_MS, type Arrival, type Parts } from './parts';
import { finish, isBackedUp } from './reply';
import { MODERN_REVISION } from './revisions';
import { INVALID_PARAMS, refuse, type Params, type Request, type Result, type RpcMessage } from './rpc';
import { isOwnState, SuspendedCall, type Leg } from './suspended-call';
import type { View } from './view';
import { KnownLists } from './views';

/** A server that is slow to take a subscription must not hold up the stream for the others. */
const SUBSCRIBE_WAIT_MS = 2000;

interface Visitor {
  summary: ConnectedClient;
  openRequests: number;
  expiry: NodeJS.Timeout;
}

function clientOf({ params }: RpcMessage, { folder }: Arrival): CallingClient & { version?: string } {
  const meta = params?._meta ?? {};
  const { name, version } = isObject(meta[CLIENT_INFO_META_KEY]) ? meta[CLIENT_INFO_META_KEY] : ({} as Params);
  return {
    name: typeof name === 'string' ? name.slice(0, 100) : 'unknown',
    version: typeof version === 'string' ? version.slice(0, 100) : undefined,
    protocol: MODERN_REVISION,
    capabilities: meta[CLIENT_CAPABILITIES_META_KEY] as CallingClient['capabilities'],
    logLevel: meta[LOG_LEVEL_META_KEY] as CallingClient['logLevel'],
    folder,
  };
}

/** Asking for roots costs a round trip, so it is done only on the way to a `workspace` server. */
function mayNeedFolder(view: View, { name }: Params): boolean {
  const candidates = typeof name === 'string' ? [view.ownerOf(name)] : view.servers;
  return candidates.some((server) => server?.definition.scope === 'workspace');
}

/** Stateless requests. The SDK checks the envelope and the headers, and frames the response. */
export class ModernEndpoint {
  readonly #visitors = new Map<string, Visitor>();
  readonly #suspended = new Map<string, SuspendedCall>();
  /** Each holds on to its request, since one that is collected stops following its signal. */
  readonly #handlers = new Map<McpHttpHandler, globalThis.Request>();

  constructor(private readonly parts: Parts) {}

  get clients(): ConnectedClient[] {
    return Array.from(this.#visitors.values(), ({ summary }) => summary);
  }

  async serve(request: IncomingMessage, response: ServerResponse, body: RpcMessage, arrival: Arrival): Promise<void> {
    const gone = new AbortController();
    const handler = createMcpHandler(() => this.#createServer(request, response, body, arrival), { legacy: 'reject' });
    response.on('close', () => {
      this.#handlers.delete(handler);
      if (!response.writableEnded || body.method === 'subscriptions/listen') gone.abort();
    });
    if (response.destroyed) gone.abort();

    const headers = request.headers as Record<string, string>;
    const webRequest = new Request('http://127.0.0.1/mcp', { method: 'POST', headers, signal: gone.signal });
    if (!response.destroyed) this.#handlers.set(handler, webRequest);
    const answer = await handler.fetch(webRequest, { parsedBody: body });
    const isStream = answer.headers.get('content-type')?.startsWith('text/event-stream');
    const isListening = isStream && body.method === 'subscriptions/listen' && !gone.signal.aborted;
    if (isListening) await this.#listen(handler, body, arrival, gone.signal);

    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    // Read at once, so that what the client leaves unread collects where it is counted.
    for await (const chunk of answer.body ?? []) {
      if (isListening && isBackedUp(response)) response.destroy();
      else response.write(chunk);
    }
    finish(response);
  }

  async close(): Promise<void> {
    for (const call of this.#suspended.values()) call.cancel.abort();
    for (const { expiry } of this.#visitors.values()) clearTimeout(expiry);
    await Promise.all(Array.from(this.#handlers.keys(), (handler) => handler.close()));
  }

  async #createServer(
    request: IncomingMessage,
    response: ServerResponse,
    body: RpcMessage,
    arrival: Arrival,
  ): Promise<McpServer> {
    const { views } = this.parts;
    const { route, folder } = arrival;
    const client = clientOf(body, arrival);
    this.#noteVisit(client, arrival, response);
    if (route.server !== undefined) await views.get(route, folder).servers[0]?.listed(folder);
    const view = views.get(route, folder);
    const { serverInfo, capabilities, instructions } = introduce(view);
    const product = new McpServer(serverInfo, { instructions });
    // The SDK checks Mcp-Param headers against this schema. The bridge knows no schemas, and so sends none.
    if (request.headers['doforu-bridge'] !== '1') {
      product.toolInputSchemaJson = (name) => view.tools.get(name)?.listed.inputSchema;
    }
    product.server.registerCapabilities(capabilities);
    // A method with no handler gets its 404 from the SDK. The fallback, unlike a named handler, leaves results as they are.
    if (!METHODS.includes(body.method!)) return product;
    product.server.fallbackRequestHandler = ({ method, params }, context) =>
      this.#answer({ method, params }, context, client, arrival, response);
    return product;
  }

  #answer(
    { method, params = {} }: Request,
    { mcpReq }: ServerContext,
    client: CallingClient,
    { route }: Arrival,
    response: ServerResponse,
  ): Promise<Result> {
    const { methods, views } = this.parts;
    const progressToken = params._meta?.progressToken;
    const leg: Leg = {
      signal: mcpReq.signal,
      notify({ method, params }) {
        const isProgress = method === 'notifications/progress';
        const isWanted = (isProgress ? progressToken : client.logLevel) !== undefined;
        if (!isWanted || isBackedUp(response)) return;
        mcpReq.notify({ method, params: isProgress ? { ...params, progressToken } : params }).catch(() => {});
      },
    };

    const { inputResponses } = mcpReq;
    const requestState = mcpReq.requestState();
    const subject = JSON.stringify([route, method, params.name ?? params.uri]);
    if (isOwnState(requestState)) {
      const call = this.#suspended.get(requestState);
      if (call?.subject !== subject) refuse(INVALID_PARAMS, message('request-state-unknown'));
      this.#suspended.delete(requestState);
      return call.resume(leg, inputResponses);
    }

    if (!ASKING_METHODS.includes(method)) client.capabilities = {};
    const call = new SuspendedCall(subject, this.#suspended);
    const caller: RoutedCaller = { client, route, cancel: call.cancel, notify: call.notify, ask: call.ask };
    return call.start(leg, async () => {
      if (client.capabilities.roots && mayNeedFolder(views.get(route, client.folder), params)) {
        client.folder = firstRoot(await call.ask({ method: 'roots/list' }, call.cancel.signal)) ?? client.folder;
      }
      return methods.serve(method, { ...params, inputResponses, requestState }, caller);
    });
  }

  async #listen(handler: McpHttpHandler, body: RpcMessage, arrival: Arrival, gone: AbortSignal): Promise<void> {
    const { methods, views } = this.parts;
    const { route, folder } = arrival;
    const known = new KnownLists();
    const announce = (): void => {
      for (const kind of known.changes(views.get(route, folder))) handler.notify[`${kind}Changed`]();
    };
    announce();
    gone.addEventListener('abort', views.watch(announce));

    const { resourceSubscriptions = [] } = body.params!.notifications as { resourceSubscriptions?: string[] };
    const caller = { route, client: clientOf(body, arrival) };
    setMaxListeners(0, gone);
    const subscribing = resourceSubscriptions.map((uri) =>
      methods.subscribe({ uri }, caller, () => handler.notify.resourceUpdated(uri), gone),
    );
    await within(SUBSCRIBE_WAIT_MS, Promise.allSettled(subscribing));
  }

  /** With no session to go by, requests that say the same of their client are shown as one. */
  #noteVisit(client: ReturnType<typeof clientOf>, arrival: Arrival, response: ServerResponse): void {
    const { name, version, protocol, folder } = client;
    const { clientId, route } = arrival;
    const key = JSON.stringify([name, version, arrival]);
    if (!this.#visitors.has(key)) {
      const { profile, server } = route;
      const summary = {
        id: randomUUID(),
        name,
        version,
        protocol,
        since: Date.now(),
        clientId,
        profile,
        server,
        folder,
      };
      const expiry = setTimeout(() => {
        if (this.#visitors.get(key)?.openRequests === 0 && this.#visitors.delete(key)) this.parts.onChange();
      }, PRESENT_FOR_MS).unref();
      this.#visitors.set(key, { summary, openRequests: 0, expiry });
      this.parts.onChange();
    }
    const visitor = this.#visitors.get(key)!;
    visitor.openRequests++;
    response.on('close', () => {
      visitor.openRequests--;
      visitor.expiry.refresh();
    });
  }
}
