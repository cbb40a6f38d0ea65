import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useSnapshot } from '../../store';
import { Card, CardRow, Page, Section } from '../../ui/page';
import { DesktopSection } from './desktop-section';
import { ChoiceRow, ProxyRow, SwitchRow } from './preference-rows';
import { SecretsSection } from './secrets-section';
import { SourceSection } from './source-section';

export function SettingsPage({ disconnectAll }: { disconnectAll: ReactNode }): ReactNode {
  const { t } = useTranslation('settings');
  const version = useSnapshot((snapshot) => snapshot.version);
  return (
    <Page title={t('common:pages.settings')} actions={<span className="muted">Doforu MCP {version}</span>}>
      <SourceSection />
      <Section title={t('running')}>
        <Card>
          <SwitchRow name="sleepIdleServers" />
          <SwitchRow name="keepCallPayloads" />
          <ProxyRow />
        </Card>
      </Section>
      <SecretsSection />
      <Section title={t('appearance')}>
        <Card>
          <ChoiceRow name="theme" choices={['system', 'light', 'dark']} />
          <ChoiceRow name="language" choices={['system', 'en', 'zh-CN']} />
        </Card>
      </Section>
      <DesktopSection />
      <Card>
        <CardRow title={t('leave.title')} description={t('leave.text')}>
          {disconnectAll}
        </CardRow>
      </Card>
    </Page>
  );
}
