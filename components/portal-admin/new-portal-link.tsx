'use client';

import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '@/components/data/member';
import { CheckboxField } from '@/components/ui/checkbox';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { formatDuration } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Input, Select } from '@/components/ui/input';
import { MAX_LENGTH } from '@/components/ui/max-length';
import { ShownOnce } from '@/components/ui/shown-once';
import { TenantField } from '@/components/ui/tenant-field';
import { useApiMutation } from '@/lib/client/hooks';
import { DEFAULT_LINK_SECONDS, MAX_LINK_SECONDS } from '@/lib/domain/access/customers';

const LIFETIMES = [3600, DEFAULT_LINK_SECONDS, MAX_LINK_SECONDS];

/** Without `tenant`, it asks for one. */
export function NewPortalLink({ tenant }: { tenant?: string }): ReactNode {
  const { data: link, mutateAsync: create, reset } = useApiMutation('createPortalLink', { inline: true });
  const own = useMe().tenants?.find((name) => name !== 'default');
  return (
    <>
      <FormDialog
        title="New portal link"
        description="Whoever opens it first can read this tenant’s payloads, so making it enters the payload access log."
        submit="Make the link"
        onSubmit={(values) =>
          create({
            tenant: tenant ?? values.text('tenant'),
            lifetime_seconds: values.number('lifetime_seconds'),
            read_only: values.checked('read_only'),
            user: values.optional('user'),
            reason: values.optional('reason'),
          })
        }
        trigger={
          <GatedButton permission="endpoints.manage">
            <Plus />
            New link
          </GatedButton>
        }
      >
        {!tenant && <TenantField hint="The customer, as your events name them." defaultValue={own} />}
        <Field name="lifetime_seconds" label="Works for">
          <Select defaultValue={DEFAULT_LINK_SECONDS}>
            {LIFETIMES.map((seconds) => (
              <option key={seconds} value={seconds}>
                {formatDuration(seconds * 1000)}
              </option>
            ))}
          </Select>
        </Field>
        <CheckboxField
          name="read_only"
          label="View only"
          hint="No changes, no secrets, and no paths of URLs."
        />
        <Field name="user" label="For" optional hint="Who gets it, so that you can tell links apart.">
          <Input maxLength={MAX_LENGTH.name} />
        </Field>
        <Field name="reason" label="Reason" optional hint="It goes into the audit trail, with your name.">
          <Input maxLength={MAX_LENGTH.reason} spellCheck />
        </Field>
      </FormDialog>
      {link && (
        <Dialog open onOpenChange={reset} title={`Pass this on to ${link.user ?? link.tenant}`}>
          <ShownOnce label="Portal link" value={link.url}>
            It opens once, so trying it yourself uses it up.
          </ShownOnce>
          <DialogActions close="Done" />
        </Dialog>
      )}
    </>
  );
}
