import { ChevronDown, Search } from 'lucide-react';
import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react';
import { classes } from './classes';
import styles from './field.module.css';

/** What ties a control to the label and the note of the field around it. */
const ControlProps = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  children: ReactNode;
}

/** The small print under a control. */
export function Hint({ error, ...rest }: ComponentProps<'p'> & { error?: boolean }): ReactNode {
  return <p className={error ? styles.error : styles.hint} role={error ? 'alert' : undefined} {...rest} />;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  return (
    <div className={styles.field}>
      <label htmlFor={id} className={styles.label}>
        {label}
      </label>
      <ControlProps value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) }}>
        {children}
      </ControlProps>
      {note && (
        <Hint id={`${id}-note`} error={Boolean(error)}>
          {note}
        </Hint>
      )}
    </div>
  );
}

export function Input({ mono, className, ...rest }: ComponentProps<'input'> & { mono?: boolean }): ReactNode {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      className={classes(styles.control, mono && 'mono', className)}
      {...use(ControlProps)}
      {...rest}
    />
  );
}

export function Textarea({ mono, className, ...rest }: ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  return (
    <textarea
      spellCheck={false}
      className={classes(styles.control, styles.textarea, mono && 'mono', className)}
      {...use(ControlProps)}
      {...rest}
    />
  );
}

interface SelectProps<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: readonly { value: Value; label: string }[];
}

export function Select<Value extends string>({ onChange, options, className, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <span className={classes(styles.select, className)}>
      <select
        className={styles.control}
        onChange={(event) => onChange(event.target.value as Value)}
        {...use(ControlProps)}
        {...rest}
      >
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown size={14} />
    </span>
  );
}

interface SearchInputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  value: string;
  onChange(value: string): void;
  label: string;
}

export function SearchInput({ onChange, label, className, ...rest }: SearchInputProps): ReactNode {
  return (
    <span className={classes(styles.search, className)}>
      <Search size={14} />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ onChange, className, children, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className={classes(styles.checkbox, className)}>
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {children}
    </label>
  );
}
