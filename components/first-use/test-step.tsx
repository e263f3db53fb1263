'use client';

import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { GatedButton } from '@/components/ui/gated-button';
import { Link } from '@/components/ui/link';
import { useApiMutation } from '@/lib/client/hooks';
import type { Delivery } from '@/lib/contracts/deliveries';

export function TestStep({ sourceId, delivery }: { sourceId: string; delivery?: Delivery }): ReactNode {
  const test = useApiMutation('sendTestEvent');
  const open = delivery && <ButtonLink href={`/deliveries/${delivery.id}`}>Open the delivery</ButtonLink>;
  if (delivery?.status === 'delivered') {
    return (
      <Callout role="status" tone="ok" title="Delivered" action={open}>
        {delivery.endpoint_name} answered {delivery.last_status_code}. Now give the provider the source’s URL,
        and{' '}
        <Link className="link" href="/settings">
          invite an approver
        </Link>{' '}
        before you need a recovery.
      </Callout>
    );
  }
  return (
    <>
      {delivery?.last_attempt_at && (
        <Callout role="status" tone="danger" title="The consumer did not accept it" action={open}>
          {delivery.last_error ?? `It answered ${delivery.last_status_code ?? 'nothing'}.`}
        </Callout>
      )}
      <div className="flex flex-wrap items-center gap-3">
        <GatedButton
          permission="sources.manage"
          variant="primary"
          busy={test.isPending}
          onClick={() => test.mutate({ id: sourceId })}
        >
          Send a test event
        </GatedButton>
        {test.data && (
          <Link className="link" href={`/events/${test.data.event_id}`}>
            Follow the event
          </Link>
        )}
      </div>
    </>
  );
}
