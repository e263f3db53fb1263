'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/page';
import { useApiMutation, useApiPages } from '@/lib/client/hooks';
import { LinkDialog } from './link-dialog';
import { RequestCard } from './request-card';

/** It takes no room while nothing waits. */
export function WaitingRequests(): ReactNode {
  const {
    items = [],
    hasMore,
    loadMore,
  } = useApiPages('listGrantRequests', { status: 'waiting' }, { live: true });
  // Kept here, because a card goes as soon as it is decided, and its link must stay on screen.
  const countersign = useApiMutation('countersignGrant', { inline: true, success: 'Countersigned' });
  const reject = useApiMutation('rejectGrant', {
    inline: true,
    success: ({ status }) => `Request ${status}`,
  });
  const groups = [
    { title: 'Waiting for you', requests: items.filter(({ blocked }) => !blocked) },
    { title: 'Waiting for another admin or approver', requests: items.filter(({ blocked }) => blocked) },
  ].filter(({ requests }) => requests.length > 0);
  return (
    <>
      {groups.map(({ title, requests }) => (
        <Section key={title} title={title}>
          <ul className="divide-y rounded-lg border">
            {requests.map((request) => (
              <RequestCard
                key={request.id}
                request={request}
                countersign={countersign.mutateAsync}
                reject={reject.mutateAsync}
              />
            ))}
          </ul>
        </Section>
      ))}
      {hasMore && <Button onClick={loadMore}>Show older requests</Button>}
      <LinkDialog
        email={countersign.data?.subject}
        url={countersign.data?.invitation_url}
        onClose={countersign.reset}
      />
    </>
  );
}
