import { Eye, EyeOff } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from './button';
import { Input } from './field';
import styles from './secret-input.module.css';

interface SecretInputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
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
  return (
    <span className={styles.box}>
      <Input
        mono
        type={hidden ? 'password' : 'text'}
        onChange={(event) => {
          if (!secret) setTypingInClear(true);
          onChange(event.target.value);
        }}
        onBlur={() => setTypingInClear(false)}
        {...rest}
      />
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
