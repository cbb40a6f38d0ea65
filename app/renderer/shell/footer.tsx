import { FileText, Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { shortPath } from '../format';
import { goTo } from '../navigation';
import { useSnapshot } from '../store';
import { Badge } from '../ui/badge';
import { CopyButton } from '../ui/copy-button';
import styles from './footer.module.css';

export function Footer(): ReactNode {
  const { t } = useTranslation();
  const config = useSnapshot((snapshot) => snapshot.config);
  const url = useSnapshot((snapshot) => snapshot.url);
  return (
    <footer className={styles.footer}>
      <button className={styles.file} title={t('footer.file')} onClick={() => goTo('config')}>
        <FileText size={13} />
        <span className="truncate">{shortPath(config.path)}</span>
      </button>
      {config.source === 'default' && <span>{t('footer.notCreated')}</span>}
      {config.readOnly && <Badge>{t('readOnly')}</Badge>}
      {url && (
        <span className={styles.gateway}>
          <Network size={13} />
          {t('footer.gateway')}
          <span>{url}</span>
          <CopyButton text={url} label={t('footer.copyAddress')} />
        </span>
      )}
    </footer>
  );
}
