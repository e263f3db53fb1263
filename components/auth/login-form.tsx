'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import type { FormValues } from '@/components/ui/form-values';
import { Input } from '@/components/ui/input';
import { AuthHeading } from './auth-heading';
import { SsoButton } from './sso-button';
import { startSession } from './start-session';

interface Props {
  destination: string;
  /** The identity provider's name, where there is one. */
  ssoName: string | undefined;
  /** Why the last try at single sign-on failed. */
  ssoFailure: string | undefined;
}

export function LoginForm({ destination, ssoName, ssoFailure }: Props): ReactNode {
  const signIn = useMutation({
    mutationFn: (values: FormValues) =>
      startSession({ email: values.text('email'), password: values.exact('password') }, destination),
  });
  return (
    <Form onSubmit={signIn.mutate} error={signIn.error} busy={signIn.isPending || signIn.isSuccess}>
      <AuthHeading title="Sign in" />
      {ssoName && <SsoButton name={ssoName} destination={destination} failure={ssoFailure} />}
      <Field name="email" label="Email">
        <Input type="email" autoComplete="username" required autoFocus={!ssoName} />
      </Field>
      <Field name="password" label="Password">
        <Input type="password" autoComplete="current-password" required />
      </Field>
      <FormError />
      <SubmitButton className="w-full" variant={ssoName ? 'secondary' : 'primary'}>
        Sign in
      </SubmitButton>
      <p className="text-xs text-muted">
        No account yet? Ask an admin to invite you. On a new installation, open the link that Reprise printed
        when it started.
      </p>
    </Form>
  );
}
