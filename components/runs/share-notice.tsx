'use client';

import type { ReactNode } from 'react';
import { ProbeButton } from '@/components/endpoints/probe-button';
import { describeTransform } from '@/components/selections/recovery-words';
import { Callout } from '@/components/ui/callout';
import { Definition, Definitions } from '@/components/ui/definitions';
import { GatedButton } from '@/components/ui/gated-button';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import type { RunEndpoint } from '@/lib/contracts/runs';

interface Props {
  runId: string;
  share: RunEndpoint;
}

const AWAITING_TEXT = {
  outcomes:
    'It was accepted, and the consumer has not said what it did. The rest start when it does, or when you confirm.',
  confirmation:
    'It was accepted, but a handler that skips known ids answers 200 and repairs nothing. Look at the consumer’s data.',
};

function AcceptChange({
  runId,
  share,
  change,
}: Props & { change: NonNullable<RunEndpoint['change']> }): ReactNode {
  const accept = useApiMutation('acceptEndpointChange', { inline: true });
  return (
    <ReasonDialog
      title={`Accept the change to ${share.name}`}
      description="The rest of its items then go to the endpoint as it is now."
      submit="Accept the change"
      onSubmit={({ reason }) =>
        accept.mutateAsync({ id: runId, endpoint_id: share.endpoint_id, revision: change.revision, reason })
      }
      trigger={<GatedButton permission="recovery.approve">Review the change</GatedButton>}
    >
      <Definitions>
        <Definition term="As approved">
          {share.url}, {describeTransform(share.transform_version)}
        </Definition>
        <Definition term="Now">
          {change.url}, {describeTransform(change.transform_version)}
        </Definition>
      </Definitions>
      {change.url === share.url && change.transform_version === share.transform_version && (
        <Callout tone="warn">
          The change is in the URL’s path or query, which only those who manage the endpoint can see.
        </Callout>
      )}
    </ReasonDialog>
  );
}

/** Why an endpoint's share of a run stands still, and what moves it on. */
export function ShareNotice({ runId, share }: Props): ReactNode {
  const { endpoint_id, name, hold_cause, canary_awaits, change } = share;
  const target = { id: runId, endpoint_id };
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
        <AcceptChange key={change.revision} runId={runId} share={share} change={change} />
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
