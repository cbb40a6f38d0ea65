import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../package.json';
import { instantOf, inZone } from './zones';

const localZone = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC';
const zone = z.string().describe('An IANA time zone, such as Europe/Paris');
const annotations = { readOnlyHint: true, openWorldHint: false };

const json = (value: object): CallToolResult => ({ content: [{ type: 'text', text: JSON.stringify(value, null, 2) }] });

const server = new McpServer({ name: 'doforu-time', version });

server.registerTool(
  'get_current_time',
  {
    description: "The current date and time in a time zone, by default this computer's.",
    inputSchema: { timezone: zone.optional() },
    annotations,
  },
  ({ timezone }) => json(inZone(Date.now(), timezone || localZone)),
);

server.registerTool(
  'convert_time',
  {
    description: 'Converts a time from one time zone to another.',
    inputSchema: {
      time: z.string().describe('24-hour HH:MM for today, or YYYY-MM-DD HH:MM'),
      source_timezone: zone,
      target_timezone: zone,
    },
    annotations,
  },
  ({ time, source_timezone: source, target_timezone: target }) => {
    const instant = instantOf(time, source, Date.now());
    return json({ source: inZone(instant, source), target: inZone(instant, target) });
  },
);

await server.connect(new StdioServerTransport());
