import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Blank, Draft } from '../../../main/contract/commands/add';
import { fillDraft, isReference } from '../../../main/contract/drafts';
import { MASK } from '../../../main/contract/sensitive';
import { useSnapshot } from '../../store';
import { CodeBlock } from '../../ui/code-block';
import { Field, Input, Select } from '../../ui/field';
import styles from './add.module.css';

const quote = (word: string): string => (/^[^\s"]+$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`);

/** All that will run or be sent. Only what the user typed into a password field is hidden. */
function describe(draft: Draft): string {
  const entry = fillDraft(draft, (answer, blank) => (blank.secret && !isReference(answer) ? MASK : answer));
  const lines = entry.url
    ? [entry.url, ...Object.entries(entry.headers ?? {}).map(([name, value]) => `${name}: ${value}`)]
    : [
        ...(entry.cwd ? [`cd ${quote(entry.cwd)}`] : []),
        ...(entry.envFile ? [`source ${quote(entry.envFile)}`] : []),
        ...Object.entries(entry.env ?? {}).map(([name, value]) => `${name}=${quote(value)}`),
        [entry.command ?? '', ...(entry.args ?? [])].map(quote).join(' '),
      ];
  // Characters that draw nothing could make a command look like another.
  return lines.map((line) => line.replace(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent)).join('\n');
}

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
        <figcaption>{t(draft.entry.url ? 'willConnect' : 'willRun')}</figcaption>
        <CodeBlock>{describe(draft)}</CodeBlock>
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
