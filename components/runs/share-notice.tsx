'use client';

import type { ReactNode } from 'react';
import { ProbeButton } from '@/components/endpoints/probe-button';
import { Callout } from '@/components/ui/callout';
import { GatedButton } from '@/components/ui/gated-button';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import type { Run, RunEndpoint } from '@/lib/contracts/runs';
import { AcceptChange } from './accept-change';

interface Props {
  run: Run;
  share: RunEndpoint;
}

const AWAITING_TEXT = {
  outcomes:
    'It was accepted, and the consumer has not said what it did. The rest start when it does, or when you confirm.',
  confirmation:
    'It was accepted, but a handler that skips known ids answers 200 and repairs nothing. Look at the consumer’s data.',
};

/** Why an endpoint's share of a run stands still, and what moves it on. */
export function ShareNotice({ run, share }: Props): ReactNode {
  const { endpoint_id, name, hold_cause, canary_awaits, change } = share;
  const target = { id: run.id, endpoint_id };
  const resume = useApiMutation('resumeRun');
  const redraw = useApiMutation('redrawCanary', { inline: true });
  const confirm = useApiMutation('confirmCanary', { inline: true });

  if (!hold_cause) {
    const confirmation = (
      <ReasonDialog
        title="Confirm that the data changed"
        description="Say what you checked. The rest then start."
        submit={`Send the rest to ${name}`}
        onSubmit={({ reason }) => confirm.mutateAsync({ ...target, reason })}
        trigger={<GatedButton permission="recovery.operate">Confirm the canary</GatedButton>}
      />
    );
    return (
      canary_awaits && (
        <Callout tone="accent" title={`The canary to ${name} waits`} action={confirmation}>
          {AWAITING_TEXT[canary_awaits]}
        </Callout>
      )
    );
  }

  const actions = (
    <div className="flex max-w-full flex-wrap gap-2">
      {hold_cause === 'endpoint_not_active' && <ProbeButton endpointId={endpoint_id} />}
      {hold_cause === 'canary_failed' && (
        <ReasonDialog
          title="Quarantine and draw another"
          description="For when the fault is in the item and not in the consumer. It goes to quarantine, and the next item becomes a canary."
          submit="Draw another"
          onSubmit={({ reason }) => redraw.mutateAsync({ ...target, reason })}
          trigger={<GatedButton permission="recovery.operate">Quarantine and redraw</GatedButton>}
        />
      )}
      {change ? (
        <AcceptChange key={change.revision} run={run} share={share} change={change} />
      ) : (
        <GatedButton
          permission="recovery.operate"
          busy={resume.isPending}
          onClick={() => resume.mutate(target)}
        >
          Resume this endpoint
        </GatedButton>
      )}
    </div>
  );
  return (
    <Callout tone="danger" title={`${name} is held`} action={actions}>
      {share.pause_reason}
    </Callout>
  );
}
