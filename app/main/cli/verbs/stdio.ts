import { Option, type Command } from 'commander';
import { fail } from '../../contract/problems';
import { processHost } from '../../core/system/process-host';
import { Bridge } from '../bridge';
import { holdUntilDrained } from '../bridge/client-pipes';
import { ownerFor } from '../bridge/owner';
import { clientFolder } from '../client-folder';
import { exitSoon } from '../exit';
import { verb, type VerbOptions } from '../verb';
import { requireNamedFile } from '../wanted-file';

interface StdioOptions extends VerbOptions {
  server?: string;
  profile?: string;
  names?: string;
  client?: string;
  hide?: string[];
  only?: string[];
}

/** A client that leaves this much unread is not listened to until it has caught up. */
const UNREAD_LIMIT = 16 * 2 ** 20;

const collect = (value: string, values: string[] = []): string[] => [...values, value];

function gatewayPath({ server, profile, names, client, hide, only }: StdioOptions): string {
  const query = new URLSearchParams();
  for (const [key, values] of Object.entries({ names, client, hide, only })) {
    for (const value of [values ?? []].flat()) query.append(key, value);
  }
  const route = server
    ? `/servers/${encodeURIComponent(server)}`
    : profile
      ? `/profiles/${encodeURIComponent(profile)}`
      : '';
  return `${route}/mcp${query.size ? `?${query.toString()}` : ''}`;
}

async function runBridge(options: StdioOptions): Promise<void> {
  const host = processHost();
  if (host.env.DOFORU_PARENT) fail('bridge-under-doforu');
  requireNamedFile(options);
  const owner = await ownerFor(host, options.mcpConfig);
  const folder = clientFolder(host.home);
  const bridge = new Bridge(owner, gatewayPath(options), {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'doforu-bridge': '1',
    ...(folder && { 'doforu-folder': encodeURIComponent(folder) }),
  });
  bridge.warmUp();
  process.stdin.on('data', (chunk: Buffer) => {
    bridge.input.push(chunk);
    if (process.stdout.writableLength > UNREAD_LIMIT) holdUntilDrained(process.stdin);
  });

  await new Promise((resolve) => {
    process.stdin.once('end', () => void bridge.lastAnswers().then(resolve)).once('error', resolve);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
  await bridge.close();
  await owner.close?.();
  process.stdin.destroy();
  process.stdout.write('', exitSoon);
}

export function register(program: Command): void {
  verb(program, 'stdio', 'the gateway on stdin and stdout, for clients that start a program')
    .addOption(new Option('--server <name>', 'only this server, with its own tool names').conflicts('profile'))
    .option('--profile <name>', "only this profile's servers and tools")
    .addOption(new Option('--names <style>', 'names of at most 46 characters').choices(['short']))
    .option('--hide <server[/tool]>', 'leave out a server or a tool; can be repeated', collect)
    .option('--only <server/tool>', 'of that server, show only these tools; can be repeated', collect)
    .option('--client <id>', 'the client that this is, for the Clients page')
    .action(runBridge);
}
