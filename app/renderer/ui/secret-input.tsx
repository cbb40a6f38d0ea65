import { Eye, EyeOff } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from './button';
import { Input, Textarea } from './field';
import styles from './secret-input.module.css';

interface SecretInputProps extends Pick<
  ComponentProps<'input'>,
  'aria-label' | 'placeholder' | 'required' | 'pattern' | 'title'
> {
  value: string;
  onChange(value: string): void;
  /** Whether the value is one to hide. */
  secret: boolean;
}

export function SecretInput({ secret, onChange, ...rest }: SecretInputProps): ReactNode {
  const { t } = useTranslation();
  const [revealed, setRevealed] = useState(false);
  const [typingInClear, setTypingInClear] = useState(false);
  // Text that comes to look like a secret halfway through does not turn to dots under the user's fingers.
  const hidden = secret && !revealed && !typingInClear;
  const control = {
    ...rest,
    mono: true,
    onBlur: () => setTypingInClear(false),
    onChange({ target }: { target: { value: string } }): void {
      if (!secret) setTypingInClear(true);
      onChange(target.value);
    },
  };
  return (
    <span className={styles.box}>
      {/* An input would drop the line breaks of a value such as a certificate. */}
      {rest.value.includes('\n') ? (
        <Textarea className={hidden ? styles.dots : undefined} {...control} />
      ) : (
        <Input type={hidden ? 'password' : 'text'} {...control} />
      )}
      {secret && (
        <IconButton
          size="sm"
          icon={revealed ? EyeOff : Eye}
          label={t(revealed ? 'hide' : 'reveal')}
          onClick={() => setRevealed(!revealed)}
        />
      )}
    </span>
  );
}
