'use client';

import type { ReactNode } from 'react';
import { useMe } from '@/components/data/member';
import { Callout } from '@/components/ui/callout';
import { GatedButton } from '@/components/ui/gated-button';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { Time } from '@/components/ui/time';
import { useApiMutation } from '@/lib/client/hooks';
import type { Run } from '@/lib/contracts/runs';

export function BreakGlassNotice({ run: { id, executed_by, review } }: { run: Run }): ReactNode {
  const own = useMe().email === executed_by;
  const signOff = useApiMutation('reviewRun', { inline: true });
  const action = (
    <ReasonDialog
      title="Review this use of break-glass"
      description="Say whether it was justified. Your review becomes part of the evidence."
      submit="Record the review"
      onSubmit={({ reason }) => signOff.mutateAsync({ id, comment: reason })}
      trigger={
        <GatedButton
          permission="recovery.approve"
          blocked={own && 'You executed it, so someone else reviews it'}
        >
          Review
        </GatedButton>
      }
    />
  );
  return (
    <Callout
      tone={review ? 'warn' : 'danger'}
      title={`Break-glass: ${executed_by} sent this with no approval`}
      action={!review && action}
    >
      {review ? (
        <>
          Reviewed by {review.by}, <Time value={review.at} />: “{review.comment}”
        </>
      ) : (
        'It awaits an approver’s review.'
      )}
    </Callout>
  );
}
