import { useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ToolInfo } from '../../../main/contract/commands/servers';
import type { Profile } from '../../../main/contract/settings';
import { call } from '../../bridge';
import { formatTokens } from '../../format';
import { useSnapshot } from '../../store';

/** Whole servers are priced from the snapshot, so only those with chosen tools have their lists fetched. */
export function ProfileCost({ choice }: { choice: Profile['servers'] }): ReactNode {
  const { t } = useTranslation('profiles');
  const servers = useSnapshot((snapshot) => snapshot.servers);
  const [listed, setListed] = useState<ToolInfo[]>([]);
  const partial = JSON.stringify(choice.filter(({ tools }) => tools).map(({ name }) => name));
  useEffect(() => {
    let wanted = true;
    // A server that is gone offers nothing.
    const lists = (JSON.parse(partial) as string[]).map((name) => call('listTools', { name }).catch(() => []));
    void Promise.all(lists).then((all) => wanted && setListed(all.flat()));
    return () => void (wanted = false);
  }, [partial]);

  const chosen = new Map(choice.map(({ name, tools }) => [name, tools && new Set(tools)]));
  const whole = servers.filter(({ name }) => chosen.has(name) && !chosen.get(name));
  const single = listed.filter(({ server, name, enabled }) => enabled && chosen.get(server)?.has(name));
  return t('cost', {
    count: whole.reduce((sum, { tools }) => sum + tools, single.length),
    tokens: formatTokens([...whole, ...single].reduce((sum, { tokens }) => sum + tokens, 0)),
  });
}
