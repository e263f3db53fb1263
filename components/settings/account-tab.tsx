'use client';

import { type ReactNode, useState } from 'react';
import { NewPasswordField } from '@/components/auth/new-password-field';
import { describeRoles } from '@/components/data/describe-roles';
import { useMe } from '@/components/data/member';
import { Callout } from '@/components/ui/callout';
import { Definition, Definitions } from '@/components/ui/definitions';
import { Field } from '@/components/ui/field';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import { Input } from '@/components/ui/input';
import { Card, Section } from '@/components/ui/page';
import { useApiMutation } from '@/lib/client/hooks';

export function AccountTab(): ReactNode {
  const { email, roles, tenants, single_sign_on } = useMe();
  // A new key empties the form.
  const [changes, setChanges] = useState(0);
  const change = useApiMutation('changePassword', {
    inline: true,
    success: 'Password changed',
    onSuccess: () => setChanges(changes + 1),
  });
  return (
    <div className="max-w-xl space-y-6">
      <Section title="Your access">
        <Card>
          <Definitions>
            <Definition term="Email">{email}</Definition>
            <Definition term="Roles">{describeRoles(roles)}</Definition>
            <Definition term="Tenants">{tenants?.join(', ') ?? 'All'}</Definition>
          </Definitions>
        </Card>
      </Section>
      {single_sign_on ? (
        <Callout>You use single sign-on. Your roles follow your groups each time you sign in.</Callout>
      ) : (
        <Section title="Your password" description="Changing it ends your other sessions.">
          <Card>
            <Form
              key={changes}
              error={change.error}
              busy={change.isPending}
              onSubmit={(values) =>
                change.mutate({
                  current_password: values.exact('current_password'),
                  password: values.exact('password'),
                })
              }
            >
              <input hidden readOnly autoComplete="username" value={email} />
              <Field name="current_password" label="Current password">
                <Input type="password" autoComplete="current-password" required />
              </Field>
              <NewPasswordField label="New password" />
              <FormError />
              <SubmitButton>Change password</SubmitButton>
            </Form>
          </Card>
        </Section>
      )}
    </div>
  );
}
