import { CircleAlert, CircleCheck, CircleDashed, CircleMinus, CircleX, Moon, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerSummary } from '../../../main/contract/commands/servers';
import { useNow } from '../../hooks';
import styles from './state.module.css';

const looks = {
  connected: [CircleCheck, styles.green],
  'no-tools': [CircleCheck, styles.yellow],
  connecting: [CircleDashed, styles.yellow],
  downloading: [CircleDashed, styles.yellow],
  retrying: [RefreshCw, styles.yellow],
  'needs-input': [CircleAlert, styles.red],
  failed: [CircleX, styles.red],
  asleep: [Moon, styles.grey],
  disabled: [CircleMinus, styles.grey],
} as const;

function lookOf({ state, totalTools, downloading }: ServerSummary): keyof typeof looks {
  if (state === 'connected' && totalTools === 0) return 'no-tools';
  return state === 'connecting' && downloading ? 'downloading' : state;
}

export function StateIcon({ server }: { server: ServerSummary }): ReactNode {
  const [Icon, className] = looks[lookOf(server)];
  return (
    <span className={className}>
      <Icon size={15} />
    </span>
  );
}

function Countdown({ attempt, maxAttempts, at }: NonNullable<ServerSummary['retry']>): ReactNode {
  const { t } = useTranslation('servers');
  const seconds = Math.ceil((at - useNow(250)) / 1000);
  return t(seconds > 0 ? 'state.retryIn' : 'state.retryNow', { attempt, maxAttempts, seconds });
}

export function StateWord({ server }: { server: ServerSummary }): ReactNode {
  const { t } = useTranslation('servers');
  return server.state === 'retrying' && server.retry ? <Countdown {...server.retry} /> : t(`state.${lookOf(server)}`);
}
