import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from './button';
import { toastError } from './toast';

interface CopyButtonProps {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
  label?: string;
  size?: 'sm' | 'md';
}

export function CopyButton({ text, label, size = 'sm' }: CopyButtonProps): ReactNode {
  const { t } = useTranslation();
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton
      size={size}
      icon={copied ? Check : Copy}
      label={copied ? t('copied') : (label ?? t('copy'))}
      onClick={() => copy().catch(toastError)}
    />
  );
}
