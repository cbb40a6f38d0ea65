import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Blank, Draft } from '../../../main/contract/commands/add';
import { describeDraft, isRemote } from '../../../main/contract/drafts';
import { useSnapshot } from '../../store';
import { CodeBlock } from '../../ui/code-block';
import { Field, Input, Select } from '../../ui/field';
import styles from './add.module.css';

export function DraftCard({ draft, onChange }: { draft: Draft; onChange(draft: Draft): void }): ReactNode {
  const { t } = useTranslation('add');
  const taken = useSnapshot(({ servers }) => servers.some(({ name }) => name === draft.name.trim()));
  return (
    <div className={styles.draft}>
      <div className={styles.fields}>
        <Field label={t('name')} error={taken && t('nameTaken')}>
          <Input required value={draft.name} onChange={(event) => onChange({ ...draft, name: event.target.value })} />
        </Field>
        {draft.blanks.map((blank, index) => (
          <BlankField
            key={index}
            blank={blank}
            onChange={(value) => onChange({ ...draft, blanks: draft.blanks.with(index, { ...blank, value }) })}
          />
        ))}
      </div>
      <figure className={styles.preview}>
        <figcaption>{t(isRemote(draft.entry) ? 'willConnect' : 'willRun')}</figcaption>
        <CodeBlock>{describeDraft(draft)}</CodeBlock>
      </figure>
    </div>
  );
}

function BlankField({ blank, onChange }: { blank: Blank; onChange(value: string): void }): ReactNode {
  const { t } = useTranslation('add');
  const name = /^[^<]*[\\/]/.test(blank.text) && blank.field !== 'env' ? t('path') : blank.name;
  const control = { value: blank.value ?? '', required: !blank.optional };
  return (
    <Field label={blank.optional ? t('optional', { name }) : name} hint={blank.description}>
      {blank.choices ? (
        <Select
          {...control}
          onChange={onChange}
          options={['', ...blank.choices].map((value) => ({ value, label: value || '–' }))}
        />
      ) : (
        <Input
          {...control}
          mono
          type={blank.secret ? 'password' : 'text'}
          placeholder={blank.text === `<${blank.name}>` ? undefined : blank.text}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
