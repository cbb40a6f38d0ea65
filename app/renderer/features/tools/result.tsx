import { useMemo, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ContentBlock } from '../../../main/contract/commands/gateway';
import { formatBytes } from '../../format';
import { isObject } from '../../schema-form/fields';
import { CodeBlock } from '../../ui/code-block';
import { CopyButton } from '../../ui/copy-button';
import { Checkbox } from '../../ui/field';
import styles from './tools.module.css';

/** Laying out more text than this would freeze the window. Copy still gives all of it. */
const shownCharacters = 50_000;
const shownBlocks = 50;

export const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

const reveal = (section: HTMLElement | null): void => section?.scrollIntoView({ block: 'nearest' });

interface ResultProps {
  blocks: ContentBlock[] | undefined;
  structured?: unknown;
  raw: unknown;
  children?: ReactNode;
}

export function Result({ blocks = [], structured, raw, children }: ResultProps): ReactNode {
  const { t } = useTranslation('tools');
  const [showRaw, setShowRaw] = useState(blocks.length > shownBlocks);
  const onlyText = !showRaw && blocks.length === 1 ? blocks[0]?.text : undefined;
  const copied = useMemo(() => (typeof onlyText === 'string' ? onlyText : pretty(raw)), [onlyText, raw]);
  return (
    <section ref={reveal} className={styles.result} aria-label={t('result')}>
      <div className={styles.inline}>
        <h3>{t('result')}</h3>
        <output className={`${styles.inline} ${styles.grow}`}>{children}</output>
        <Checkbox checked={showRaw} onChange={setShowRaw}>
          {t('raw')}
        </Checkbox>
        <CopyButton text={copied} />
      </div>
      {showRaw ? (
        <Text text={copied} />
      ) : (
        <>
          {blocks.slice(0, shownBlocks).map((block, index) => (
            <Block key={index} block={block} />
          ))}
          {structured !== undefined && <Text text={pretty(structured)} />}
          {blocks.length === 0 && structured === undefined && <p className="muted">{t('noContent')}</p>}
        </>
      )}
    </section>
  );
}

function Block({ block }: { block: ContentBlock }): ReactNode {
  const { t } = useTranslation('tools');
  const { text, data, blob, mimeType } = isObject(block.resource) ? block.resource : block;
  const bytes = data ?? blob;
  if (typeof text === 'string') return <Text text={text} />;
  if (typeof bytes !== 'string') return <Text text={pretty(block)} />;
  const type = typeof mimeType === 'string' ? mimeType : 'application/octet-stream';
  const source = `data:${type};base64,${bytes}`;
  if (type.startsWith('image/')) return <img className={styles.image} src={source} alt={t('image')} />;
  // oxlint-disable-next-line jsx-a11y/media-has-caption -- A server sends no captions.
  if (type.startsWith('audio/')) return <audio controls src={source} aria-label={t('audio')} />;
  return <p className="muted">{t('binary', { type, size: formatBytes(Math.round(bytes.length * 0.75)) })}</p>;
}

function Text({ text }: { text: string }): ReactNode {
  const { t } = useTranslation('tools');
  return (
    <>
      <CodeBlock>{text.slice(0, shownCharacters)}</CodeBlock>
      {text.length > shownCharacters && <p className="muted">{t('cut')}</p>}
    </>
  );
}
