'use client';

import clsx from 'clsx';
import { Slot } from 'radix-ui';
import { type ReactElement, type ReactNode, use, useEffect, useId } from 'react';
import { fieldError } from './field-error';
import { FormState } from './form';

interface Props {
  /** The API's name for it, which ties a refusal to this field. */
  name: string;
  label: string;
  hint?: ReactNode;
  optional?: boolean;
  /** Beside the control, such as a button. */
  aside?: ReactNode;
  className?: string;
  children: ReactElement;
}

export function Field({ name, label, hint, optional = false, aside, className, children }: Props): ReactNode {
  const id = useId();
  const error = fieldError(use(FormState).error, name);
  const note = error ?? hint;

  useEffect(() => {
    const control = error ? document.getElementById(id) : null;
    control?.closest('details')?.setAttribute('open', '');
    control?.focus();
  }, [error, id]);

  const wiring = {
    id,
    name,
    'aria-invalid': error ? true : undefined,
    'aria-describedby': note ? `${id}-note` : undefined,
  };
  return (
    <div className={clsx('min-w-0 space-y-1.5', className)}>
      <div className="flex items-baseline justify-between gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      <div className="flex gap-2">
        <Slot.Root {...wiring}>{children}</Slot.Root>
        {aside}
      </div>
      {note && (
        <p
          id={`${id}-note`}
          role={error ? 'alert' : undefined}
          data-field-error={error ? '' : undefined}
          className={clsx('text-xs wrap-anywhere', error ? 'text-danger' : 'text-muted')}
        >
          {note}
        </p>
      )}
    </div>
  );
}
