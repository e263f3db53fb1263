'use client';

import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { PayloadViewer } from '@/components/payload/payload-viewer';
import { RevealDialog } from '@/components/payload/reveal-dialog';
import { visibleText } from '@/components/payload/visible-text';
import { Callout } from '@/components/ui/callout';
import { Id } from '@/components/ui/copy';
import { Section } from '@/components/ui/page';
import { useApiMutation } from '@/lib/client/hooks';
import type { Selection } from '@/lib/contracts/selections';
import { diffLines } from './diff-lines';

function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  if (!lines?.length) {
    return (
      <div className="grid gap-3 md:grid-cols-2">
        <PayloadViewer label="Before" text={before} />
        <PayloadViewer label="After" text={after} />
      </div>
    );
  }
  return (
    <pre
      role="group"
      aria-label="Before and after"
      tabIndex={0}
      className="max-h-96 overflow-auto rounded-lg border py-2 font-mono text-xs leading-5 break-all whitespace-pre-wrap"
    >
      {lines.map((line, index) => (
        <span
          key={index}
          className={clsx(
            'block px-3',
            line.startsWith('+') && 'bg-ok-soft text-ok',
            line.startsWith('-') && 'bg-danger-soft text-danger',
          )}
        >
          {visibleText(line)}
        </span>
      ))}
    </pre>
  );
}

export function RebuildDiff({ selection: { id, incident } }: { selection: Selection }): ReactNode {
  const { data: samples, mutateAsync: reveal } = useApiMutation('getSelectionDiff', { inline: true });
  return (
    <Section
      title="Before and after"
      description="A sample of the bodies that the latest transform changes."
      actions={
        !samples && (
          <RevealDialog
            label="Reveal the diff"
            defaultIncident={incident}
            onReveal={({ reason }) => reveal({ id, reason })}
          />
        )
      }
    >
      {samples?.length === 0 && <Callout>No body in the sample would change.</Callout>}
      {samples?.map(({ delivery_id, before, after, error }) => (
        <div key={delivery_id} className="space-y-1.5">
          <Id short value={delivery_id} href={`/deliveries/${delivery_id}`} />
          {after === null ? (
            <Callout tone="danger" title="The transform fails on it">
              {error}
            </Callout>
          ) : (
            <Diff before={before} after={after} />
          )}
        </div>
      ))}
    </Section>
  );
}
