'use client';

import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { password } from '@/lib/contracts/access';

export function NewPasswordField({ label }: { label: string }): ReactNode {
  const minLength = password.minLength ?? 0;
  return (
    <Field name="password" label={label} hint={`At least ${minLength} characters.`}>
      <Input type="password" autoComplete="new-password" required minLength={minLength} />
    </Field>
  );
}
