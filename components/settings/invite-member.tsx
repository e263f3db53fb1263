'use client';

import { UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { GatedButton } from '@/components/ui/gated-button';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { AccessFields, readAccess } from './access-fields';
import { LinkDialog } from './link-dialog';
import { doneOrWaiting } from './may-wait';

export function InviteMember(): ReactNode {
  const {
    data: invited,
    mutateAsync: invite,
    reset,
  } = useApiMutation('inviteMember', { inline: true, success: doneOrWaiting('Invitation created') });
  return (
    <>
      <FormDialog
        wide
        title="Invite a member"
        description="They choose their own password at a one-time link. If the roles need a second person, that person gets the link."
        submit="Create invitation"
        onSubmit={(values) => invite({ email: values.text('email'), ...readAccess(values) })}
        trigger={
          <GatedButton permission="members.manage" variant="primary">
            <UserPlus />
            Invite
          </GatedButton>
        }
      >
        <Field name="email" label="Email">
          <Input type="email" required />
        </Field>
        <AccessFields />
      </FormDialog>
      <LinkDialog email={invited?.email} url={invited?.invitation_url} onClose={reset} />
    </>
  );
}
