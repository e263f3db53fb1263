'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import type { FormValues } from '@/components/ui/form-values';
import { Input } from '@/components/ui/input';
import { api } from '@/lib/client/browser-client';
import { AuthHeading } from './auth-heading';
import { NewPasswordField } from './new-password-field';
import { startSession } from './start-session';

interface Props {
  token: string;
  /** The first member's link has no email address yet. */
  email: string | null;
  isReset: boolean;
}

export function ChoosePassword({ token, email, isReset }: Props): ReactNode {
  const join = useMutation({
    mutationFn: async (values: FormValues) => {
      const password = values.exact('password');
      const member = await api.acceptInvitation({
        token,
        password,
        email: email ? undefined : values.text('email'),
      });
      await startSession({ email: member.email, password }, email ? '/' : '/start');
    },
  });
  const title = isReset ? 'Choose a new password' : 'Join Reprise';
  return (
    <Form onSubmit={join.mutate} error={join.error} busy={join.isPending || join.isSuccess}>
      <AuthHeading title={email ? title : 'Set up Reprise'}>
        {email
          ? 'Choose the password that you will sign in with.'
          : 'You are the first member, so you get every role.'}
      </AuthHeading>
      <Field name="email" label="Email">
        <Input
          type="email"
          autoComplete="username"
          required
          defaultValue={email ?? ''}
          readOnly={email !== null}
        />
      </Field>
      <NewPasswordField label="Password" />
      <FormError />
      <SubmitButton className="w-full">{isReset ? 'Set password' : 'Create account'}</SubmitButton>
    </Form>
  );
}
