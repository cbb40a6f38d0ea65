import type { ServerResponse } from 'node:http';
import { message, type MessageCode, type Reply } from '../contract/problems';

const statusOf: Partial<Record<MessageCode, number>> = {
  unauthorized: 401,
  'foreign-request': 403,
  'not-found': 404,
  'unknown-command': 404,
  'unknown-server': 404,
  'post-only': 405,
  'request-too-large': 413,
  unexpected: 500,
};

export function sendReply(response: ServerResponse, reply: Reply): void {
  const status = reply.ok ? 200 : (statusOf[reply.problem.code] ?? 400);
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (status === 405) response.setHeader('allow', 'POST');
  // The rest of a refused body is not worth reading.
  if (!response.req.complete) response.setHeader('connection', 'close');
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(reply));
}

export function refuse(response: ServerResponse, code: MessageCode): void {
  sendReply(response, { ok: false, problem: message(code) });
}
