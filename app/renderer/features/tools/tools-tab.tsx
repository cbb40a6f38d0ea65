import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerSummary } from '../../../main/contract/commands/servers';
import { SearchInput, Select } from '../../ui/field';
import { PromptList, ResourceList } from './catalogue';
import { ToolList } from './tool-list';
import styles from './tools.module.css';

const lists = { tools: ToolList, resources: ResourceList, prompts: PromptList };

export function ToolsTab({ server }: { server: ServerSummary }): ReactNode {
  const { t } = useTranslation('tools');
  const [chosen, setChosen] = useState<keyof typeof lists>('tools');
  const [filter, setFilter] = useState('');
  const kinds = (['tools', 'resources', 'prompts'] as const).filter((kind) => kind === 'tools' || server.info?.[kind]);
  const kind = kinds.includes(chosen) ? chosen : 'tools';
  const List = lists[kind];
  return (
    <>
      <div className={styles.toolbar}>
        <SearchInput className={styles.grow} value={filter} onChange={setFilter} label={t(`filter.${kind}`)} />
        {kinds.length > 1 && (
          <Select
            aria-label={t('show')}
            value={kind}
            onChange={(next) => setChosen(next)}
            options={kinds.map((value) => ({ value, label: t(`kinds.${value}`) }))}
          />
        )}
      </div>
      <List key={server.name} server={server} filter={filter.trim().toLowerCase()} />
    </>
  );
}
