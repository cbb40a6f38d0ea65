import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Server as LegacyServer } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

type Intercept = (request: IncomingMessage, response: ServerResponse, body: any) => boolean | void;

/** A server on the official SDKs, on loopback, with `/http`, `/sse` and `/modern`. Its tools echo `text`. */
export async function remoteServer() {
  const info = { name: 'remote', version: '1.0.0' };
  const options = { capabilities: { tools: { listChanged: true } } };
  const names = ['echo'];
  const calls: string[] = [];
  const sessions = new Map<string, { server: LegacyServer; transport: any }>();

  const list = () => ({ tools: names.map((name) => ({ name, inputSchema: { type: 'object' as const } })) });
  function call({ params }: any) {
    calls.push(params.arguments.text);
    return { content: [{ type: 'text' as const, text: String(params.arguments.text) }] };
  }

  const modern = createMcpHandler(
    () => {
      const server = new Server(info, options);
      server.setRequestHandler('tools/list', list);
      server.setRequestHandler('tools/call', call);
      return server;
    },
    { legacy: 'reject' },
  );

  async function openSession(id: string, transport: any) {
    const server = new LegacyServer(info, options);
    server.setRequestHandler(ListToolsRequestSchema, list);
    server.setRequestHandler(CallToolRequestSchema, call);
    server.onclose = () => sessions.delete(id);
    sessions.set(id, { server, transport });
    await server.connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const body: any = request.method === 'POST' ? await json(request) : undefined;
    if (remote.intercept?.(request, response, body)) return;
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
    const id = (request.headers['mcp-session-id'] as string | undefined) ?? searchParams.get('sessionId') ?? '';
    const transport = sessions.get(id)?.transport;

    if (pathname === '/modern') return toNodeHandler(modern)(request, response, body);
    if (pathname === '/sse' && request.method !== 'GET') return response.writeHead(405).end();
    if (pathname === '/sse') {
      const opened = new SSEServerTransport('/messages', response);
      return openSession(opened.sessionId, opened);
    }
    if (pathname === '/messages' && transport) return transport.handlePostMessage(request, response, body);
    if (pathname !== '/http' || (id && !transport)) return response.writeHead(404).end();
    if (transport) return transport.handleRequest(request, response, body);
    if (body?.method !== 'initialize') return response.writeHead(400).end();
    const newId = randomUUID();
    const opened = await openSession(newId, new StreamableHTTPServerTransport({ sessionIdGenerator: () => newId }));
    return opened.handleRequest(request, response, body);
  }

  const listener = createServer((request, response) => void handle(request, response));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as AddressInfo;

  const remote = {
    port,
    calls,
    sessions,
    /** Sees each request first, and returns true when it has answered it. */
    intercept: undefined as Intercept | undefined,
    url: (path: string) => `http://127.0.0.1:${port}/${path}`,
    addTool(name: string) {
      names.push(name);
      remote.announce();
    },
    announce() {
      modern.notify.toolsChanged();
      for (const { server } of sessions.values()) server.sendToolListChanged().catch(() => {});
    },
    dropConnections: () => listener.closeAllConnections(),
    stop() {
      listener.close().closeAllConnections();
      sessions.clear();
    },
    start: () => once(listener.listen(port, '127.0.0.1'), 'listening'),
  };
  onTestFinished(remote.stop);
  return remote;
}
