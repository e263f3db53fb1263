'use client';

import { Ban, Ellipsis, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Menu, MenuItem } from '@/components/ui/menu';
import { useApiMutation } from '@/lib/client/hooks';
import type { Member } from '@/lib/contracts/access';
import { AccessFields, readAccess } from './access-fields';

export function MemberMenu({ member }: { member: Member }): ReactNode {
  const { id, email } = member;
  const [dialog, setDialog] = useState<'access' | 'revoke' | null>(null);
  const close = (): void => setDialog(null);
  const update = useApiMutation('updateMember', { inline: true, success: 'Access changed' });
  const revoke = useApiMutation('revokeMember', { inline: true, success: 'Member revoked' });
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" size="icon-sm" className="align-middle" aria-label={`Manage ${email}`}>
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem icon={<Pencil />} onSelect={() => setDialog('access')}>
          Change access
        </MenuItem>
        <MenuItem icon={<Ban />} danger onSelect={() => setDialog('revoke')}>
          Revoke
        </MenuItem>
      </Menu>
      <FormDialog
        wide
        open={dialog === 'access'}
        onOpenChange={close}
        title={`Access of ${email}`}
        description="It takes effect on their next request, for their keys too."
        submit="Save"
        onSubmit={(values) =>
          update.mutateAsync({ id, ...readAccess(values), reason: values.optional('reason') })
        }
      >
        <AccessFields initial={member} />
        <Field name="reason" label="Reason" optional>
          <Input maxLength={2000} />
        </Field>
      </FormDialog>
      <FormDialog
        danger
        open={dialog === 'revoke'}
        onOpenChange={close}
        title="Revoke this member?"
        description="Their sessions, keys and invitation stop working at once. What they did stays on record."
        submit={`Revoke ${email}`}
        onSubmit={() => revoke.mutateAsync({ id })}
      />
    </>
  );
}
