import type { ConfigSource, ConfigState } from '../contract/commands/config';
import type { Status } from '../contract/commands/general';
import type { ServerSummary } from '../contract/commands/servers';
import { count, table } from './output';

const sourceNames: Record<ConfigSource, string> = {
  flag: '--mcp-config',
  env: 'MCP_CONFIG_PATH',
  chosen: 'Chosen in Settings',
  user: 'User file',
  project: 'Working directory',
  default: 'Bundled',
};

function configText({ locations, problems, source }: ConfigState): string {
  const rows = locations.map(({ source, state, path }) => [
    '',
    sourceNames[source],
    state.replace('-', ' '),
    path ?? '',
  ]);
  if (source === 'default') rows.push(['', sourceNames.default, 'in use', 'the time server']);
  return ['Config', table(rows), ...problems.map(({ message }) => `  ! ${message}`)].join('\n');
}

/** The cause, the lines that show it, and the fixes. */
export function troubleText({ name, problem, warnings }: ServerSummary): string[] {
  const warningLines = warnings.map(({ message }) => `${name}: ${message}`);
  if (!problem) return warningLines;
  return [
    `${name}: ${problem.message} [${problem.code}]`,
    ...(problem.evidence ?? []).map((line) => `  | ${line}`),
    ...(problem.fixes ?? []).map((fix) => `  Fix: ${fix.message}${fix.action === 'open-url' ? ` (${fix.url})` : ''}`),
    ...warningLines,
  ];
}

export function statusText({ config, url, servers }: Status): string {
  const rows = servers.map(({ name, state, tools }) => ['', name, state, tools ? count(tools, 'tool') : '']);
  return [
    configText(config),
    url ? `Gateway  ${url}` : 'Doforu is not running for this file. `doforu` starts it.',
    rows.length ? `Servers\n${table(rows)}` : 'No servers. Add some with `doforu import` or `doforu add`.',
    ...servers.map((server) => troubleText(server).join('\n')).filter(Boolean),
  ].join('\n\n');
}
