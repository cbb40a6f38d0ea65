import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { CallRecord } from '../../../main/contract/commands/gateway';
import { call } from '../../bridge';
import { formatTime } from '../../format';
import { useAction, useCommand } from '../../hooks';
import { openServer } from '../../navigation';
import { useSnapshot } from '../../store';
import { Button } from '../../ui/button';
import { CodeBlock } from '../../ui/code-block';
import { Dialog } from '../../ui/dialog';
import { Checkbox } from '../../ui/field';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';

export function CallDialog({ record, onClose }: { record: CallRecord; onClose(): void }): ReactNode {
  const { t } = useTranslation('activity');
  const { id, client, server, tool, time, outcome } = record;
  const { data: payload, loading } = useCommand('readCallPayload', { id }, outcome);
  const keeping = useSnapshot(({ preferences }) => preferences.keepCallPayloads);
  const keep = useAction((keepCallPayloads: boolean) => call('setPreferences', { keepCallPayloads }));
  return (
    <Dialog
      title={tool}
      description={[formatTime(time), `${client} → ${server}`, t(`outcomes.${outcome}`)].join(' · ')}
      onClose={onClose}
      footer={<Button onClick={() => openServer(server, 'logs')}>{t('logs')}</Button>}
    >
      {payload &&
        (['arguments', 'result'] as const).map((part) => (
          <Section key={part} title={t(part)}>
            <CodeBlock>{payload[part]}</CodeBlock>
          </Section>
        ))}
      {!payload && !loading && <Notice>{t('notKept')}</Notice>}
      <Checkbox checked={keeping} onChange={keep.run}>
        {t('keep')}
      </Checkbox>
    </Dialog>
  );
}
