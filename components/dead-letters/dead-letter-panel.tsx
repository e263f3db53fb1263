'use client';

import type { ReactNode } from 'react';
import { DryRunDialog } from '@/components/selections/dry-run-dialog';
import { Id } from '@/components/ui/copy';
import { Definition, Definitions } from '@/components/ui/definitions';
import { Loaded } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Form, FormError } from '@/components/ui/form';
import { GatedButton } from '@/components/ui/gated-button';
import { Textarea } from '@/components/ui/input';
import { Section } from '@/components/ui/page';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { SidePanel } from '@/components/ui/side-panel';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import type { DeadLetter } from '@/lib/contracts/outcomes';

function Notes({ letter: { id, annotations } }: { letter: DeadLetter }): ReactNode {
  const annotate = useApiMutation('annotateDeadLetter', { inline: true });
  return (
    <Section title="Notes">
      {annotations.map(({ author, text, created_at }, index) => (
        <div key={index} className="rounded-lg border bg-canvas px-3 py-2 wrap-anywhere">
          <p className="text-xs text-muted">
            {author}, <Time value={created_at} relative />
          </p>
          <p className="whitespace-pre-wrap">{text}</p>
        </div>
      ))}
      <Form
        key={annotate.isSuccess ? annotate.submittedAt : 0}
        className="space-y-2"
        error={annotate.error}
        busy={annotate.isPending}
        onSubmit={(values) => annotate.mutate({ id, text: values.text('text') })}
      >
        <Field name="text" label="New note">
          <Textarea required maxLength={2000} />
        </Field>
        <FormError />
        <GatedButton type="submit" permission="recovery.operate" busy={annotate.isPending}>
          Add note
        </GatedButton>
      </Form>
    </Section>
  );
}

function Letter({ letter }: { letter: DeadLetter }): ReactNode {
  const { id, delivery_id, status } = letter;
  const close = useApiMutation('closeDeadLetter', { inline: true, success: 'Dead letter closed' });
  return (
    <>
      <Definitions>
        <Definition term="State">
          <StatusBadge status={status} />
        </Definition>
        <Definition term="Failure class">
          <code className="text-xs">{letter.failure_class}</code>
        </Definition>
        <Definition term="Type">{letter.type}</Definition>
        <Definition term="Endpoint">{letter.endpoint_name}</Definition>
        <Definition term="Delivery">
          <Id short value={delivery_id} href={`/deliveries/${delivery_id}`} />
        </Definition>
        <Definition term="Rejected">
          <Time value={letter.created_at} />
        </Definition>
        {status === 'closed' && (
          <Definition term="Closed">
            <Time value={letter.closed_at} />, by {letter.closed_by}
            <p className="text-muted">{letter.closing_reason}</p>
          </Definition>
        )}
      </Definitions>
      {status === 'open' && (
        <div className="flex flex-wrap gap-2">
          <DryRunDialog
            kind="redrive"
            count={1}
            target={{ delivery_ids: [delivery_id] }}
            trigger={
              <GatedButton variant="primary" permission="recovery.operate">
                Redrive
              </GatedButton>
            }
          />
          <ReasonDialog
            title="Close this dead letter"
            description="Nothing is sent, and it can no longer be redriven. Its record stays."
            submit="Close it"
            onSubmit={({ reason }) => close.mutateAsync({ id, reason })}
            trigger={<GatedButton permission="recovery.operate">Close without a redrive</GatedButton>}
          />
        </div>
      )}
      <Notes letter={letter} />
    </>
  );
}

export function DeadLetterPanel({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  return (
    <SidePanel open onClose={onClose} title="Dead letter">
      <Loaded query={useApi('getDeadLetter', { id }, { live: 5000 })}>
        {(letter) => <Letter key={id} letter={letter} />}
      </Loaded>
    </SidePanel>
  );
}
