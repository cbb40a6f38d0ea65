import type { ServerSummary } from '../contract/commands/servers';
import { needsYou } from './tray-menu';

/** Picks out servers that worked and now need the user, once each. One that mends itself by retrying is no news. */
export function watchForFailures(): (servers: ServerSummary[]) => ServerSummary[] {
  let working = new Set<string>();
  return (servers) => {
    const broken = servers.filter((server) => needsYou(server) && working.has(server.name));
    const stillWorking = servers.filter(({ name, state }) =>
      state === 'connecting' || state === 'retrying' ? working.has(name) : state === 'connected' || state === 'asleep',
    );
    working = new Set(stillWorking.map(({ name }) => name));
    return broken;
  };
}
