'use client';

import { UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { GatedButton } from '@/components/ui/gated-button';
import { Input } from '@/components/ui/input';
import { ShownOnce } from '@/components/ui/shown-once';
import { useApiMutation } from '@/lib/client/hooks';
import { AccessFields, readAccess } from './access-fields';

export function InviteMember(): ReactNode {
  const { data: invited, mutateAsync: invite, reset } = useApiMutation('inviteMember', { inline: true });
  return (
    <>
      <FormDialog
        wide
        title="Invite a member"
        description="You get a one-time link to pass on. They choose their own password."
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
      {invited && (
        <Dialog open onOpenChange={reset} title={`${invited.email} is invited`}>
          {invited.invitation_url && (
            <ShownOnce label="Invitation link" value={invited.invitation_url}>
              Reprise sends no email, so pass it on yourself. It works once; for a new one, revoke them and
              invite them again.
            </ShownOnce>
          )}
          <DialogActions close="Done" />
        </Dialog>
      )}
    </>
  );
}
