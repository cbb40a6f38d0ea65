import type { Problem } from '../contract/problems';
import type { RunSetting } from '../core/runs/scoped-run';
import { processHost } from '../core/system/process-host';
import { listen } from '../http/listener';
import { newToken } from '../http/tokens';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** The setting for scoped runs in this process. A stop signal aborts it, with the signal's name as the reason. */
export function runSetting(strict: boolean | undefined): RunSetting {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort(signal));
  return {
    host: processHost(),
    cwd: process.cwd(),
    strict,
    signal: controller.signal,
    async listen(gateway) {
      const token = newToken();
      return { ...(await listen({ ports: [0], gatewayToken: token, gateway })), token };
    },
  };
}

export const problemLines = ({ message, evidence = [] }: Problem): string[] => [
  message,
  ...evidence.map((line) => `  ${line}`),
];
