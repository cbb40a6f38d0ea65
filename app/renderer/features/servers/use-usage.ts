import { useEffect, useState } from 'react';
import type { ServerUsage } from '../../../main/contract/commands/servers';
import { call } from '../../bridge';
import { poll } from '../../poll';

/** Memory and last use by server. Measuring reads the process table, so a hidden window does not ask. */
export function useUsage(): Map<string, ServerUsage> {
  const [usage, setUsage] = useState(new Map<string, ServerUsage>());
  useEffect(() => {
    const abort = new AbortController();
    async function measure(): Promise<void> {
      if (document.hidden) return;
      const rows = await call('usage', {}, { signal: abort.signal });
      setUsage(new Map(rows.map((row) => [row.name, row])));
    }
    void poll(measure, { everyMs: 3000, signal: abort.signal });
    return () => abort.abort();
  }, []);
  return usage;
}
