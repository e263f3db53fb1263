'use client';

import { Pause, Play, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { GatedButton } from '@/components/ui/gated-button';
import { RadioCards } from '@/components/ui/radio-cards';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import type { Run } from '@/lib/contracts/runs';
import { BreakerFields, RateFields, readTuning } from './tuning-fields';

const DRAINS = [
  {
    value: 'revert',
    label: 'Revert',
    hint: 'Enqueued items are put back as they were. Nothing more is sent.',
  },
  {
    value: 'finish',
    label: 'Finish',
    hint: 'Enqueued items keep climbing their retry ladder. No others start.',
  },
] as const;

function Cancel({ id }: { id: string }): ReactNode {
  const [drain, setDrain] = useState<'revert' | 'finish'>('revert');
  const cancel = useApiMutation('cancelRun', { inline: true });
  return (
    <ReasonDialog
      danger
      title="Cancel this run"
      description="This is final. What the consumer has accepted stays accepted, and no history is deleted."
      submit="Cancel the run"
      onSubmit={({ reason }) => cancel.mutateAsync({ id, reason, drain })}
      trigger={<GatedButton permission="recovery.operate">Cancel run</GatedButton>}
    >
      <RadioCards
        name="drain"
        label="Items that are already enqueued"
        options={DRAINS}
        value={drain}
        onChange={setDrain}
      />
    </ReasonDialog>
  );
}

export function RunControls({ run }: { run: Run }): ReactNode {
  const { id } = run;
  const tune = useApiMutation('tuneRun', { inline: true, success: 'The run has its new settings' });
  const pause = useApiMutation('pauseRun');
  const resume = useApiMutation('resumeRun');
  return (
    <div className="flex gap-2 max-sm:w-full max-sm:*:grow">
      <ReasonDialog
        title="Change the rate or breaker"
        description="It takes effect while the run goes on. The breaker can be tuned, not turned off."
        submit="Apply"
        onSubmit={({ reason }, values) => tune.mutateAsync({ id, reason, ...readTuning(values) })}
        trigger={
          <GatedButton permission="recovery.operate">
            <SlidersHorizontal />
            Tune
          </GatedButton>
        }
      >
        <RateFields run={run} />
        <BreakerFields run={run} />
      </ReasonDialog>
      <Cancel id={id} />
      {run.status === 'paused' ? (
        <GatedButton
          key="resume"
          variant="primary"
          permission="recovery.operate"
          busy={resume.isPending}
          onClick={() => resume.mutate({ id })}
        >
          <Play />
          Resume
        </GatedButton>
      ) : (
        <GatedButton
          key="pause"
          variant="primary"
          permission="recovery.operate"
          busy={pause.isPending}
          onClick={() => pause.mutate({ id })}
        >
          <Pause />
          Pause
        </GatedButton>
      )}
    </div>
  );
}
