'use client';

import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { plural } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { Endpoint } from '@/lib/contracts/endpoints';
import { isFailing, TimeLeft } from './endpoint-health';

/** What is wrong with an endpoint, since when, and what that does to its deliveries. */
export function EndpointNotice({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { status, last_error, disables_at } = endpoint;
  const lastError = last_error && !endpoint.disabled_reason?.includes(last_error) && (
    <p>The last failure: {last_error}</p>
  );
  if (status === 'disabled') {
    return (
      <Callout
        tone="danger"
        title={
          <>
            Disabled since <Time value={endpoint.disabled_at} />
          </>
        }
      >
        <p>{endpoint.disabled_reason}</p>
        {lastError}
        <p>Deliveries are dropped as they come due. None is lost: they can be recovered.</p>
      </Callout>
    );
  }
  if (status === 'paused') {
    return (
      <Callout tone="warn" title="Paused">
        Deliveries stay pending, and spend no attempts, until a commander resumes it.
      </Callout>
    );
  }
  if (status === 'unverified') {
    return (
      <Callout tone="warn" title="No probe has passed yet">
        {lastError}
        <p>Deliveries stay pending. Have the consumer answer 2xx, then probe it.</p>
      </Callout>
    );
  }
  if (!isFailing(endpoint)) return null;
  return (
    <Callout
      tone="danger"
      title={
        <>
          {plural(endpoint.consecutive_failures, 'failure')} in a row, since{' '}
          <Time value={endpoint.failing_since} />
        </>
      }
    >
      {lastError}
      {disables_at && (
        <p>
          Unless a request succeeds, it will be disabled <TimeLeft until={disables_at} />.
        </p>
      )}
    </Callout>
  );
}
