import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import type { ResponseOf } from '@/lib/client';
import { describeProbe } from './describe-probe';

/** What the server found when it saved an endpoint. `ifFailed` says what a failed probe means here. */
export function SavedNotes({
  saved: { probe, warnings },
  ifFailed,
}: {
  saved: ResponseOf<'updateEndpoint'>;
  ifFailed: string;
}): ReactNode {
  return (
    <>
      {probe && (
        <Callout tone={probe.ok ? 'ok' : 'danger'} title={probe.ok ? 'The probe passed' : 'The probe failed'}>
          <p>{describeProbe(probe)}</p>
          {!probe.ok && <p>{ifFailed}</p>}
        </Callout>
      )}
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn">
          {warning}
        </Callout>
      ))}
    </>
  );
}
