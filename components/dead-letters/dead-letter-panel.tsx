'use client';

import type { ReactNode } from 'react';
import { Id } from '@/components/ui/copy';
import { Definition, Definitions } from '@/components/ui/definitions';
import { Loaded } from '@/components/ui/error-state';
import { NoteForm } from '@/components/ui/note-form';
import { Section } from '@/components/ui/page';
import { SidePanel } from '@/components/ui/side-panel';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import type { DeadLetter } from '@/lib/contracts/outcomes';
import { DeadLetterActions } from './dead-letter-actions';
import { Redrives } from './redrives';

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
      <NoteForm onSubmit={(text) => annotate.mutateAsync({ id, text })} />
    </Section>
  );
}

function Letter({ letter }: { letter: DeadLetter }): ReactNode {
  const { delivery_id, status } = letter;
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
        {letter.entity_key && (
          <Definition term="Entity">
            <code className="text-xs">{letter.entity_key}</code>
          </Definition>
        )}
        <Definition term="Endpoint">{letter.endpoint_name}</Definition>
        <Definition term="Delivery">
          <Id short value={delivery_id} href={`/deliveries/${delivery_id}`} />
        </Definition>
        <Definition term="First rejected">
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
          <DeadLetterActions alone chosen={{ count: 1, rows: [letter] }} />
        </div>
      )}
      <Redrives redrives={letter.redrives} />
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
