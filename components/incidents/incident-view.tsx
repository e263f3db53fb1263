'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Loaded } from '@/components/ui/error-state';
import { NoteForm } from '@/components/ui/note-form';
import { Page, PageHeader, Section } from '@/components/ui/page';
import { Time } from '@/components/ui/time';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import type { Incident } from '@/lib/contracts/incidents';
import { IncidentActions } from './incident-actions';
import { IncidentBadges } from './incident-badges';
import { IncidentOutages } from './incident-outages';
import { IncidentRecoveries } from './incident-recoveries';
import { IncidentSummary } from './incident-summary';
import { IncidentTenants } from './incident-tenants';
import { Timeline } from './timeline';

function Opening({ incident: { created_at, opened_by, closed_at } }: { incident: Incident }): ReactNode {
  return (
    <>
      Opened <Time value={created_at} />
      {opened_by && ` by ${opened_by}`}
      {closed_at && (
        <>
          , closed <Time value={closed_at} />
        </>
      )}
    </>
  );
}

export function IncidentView({ ticket }: { ticket: string }): ReactNode {
  const [cursor, setCursor] = useQueryState('cursor', { history: 'push' });
  const query = useApi(
    'getIncident',
    { ticket, cursor: cursor ?? undefined },
    { live: 5000, keepPrevious: true },
  );
  const showLatest = (): void => void setCursor(null);
  const addNote = useApiMutation('addIncidentNote', { inline: true, onSuccess: showLatest });
  return (
    <Page>
      <Loaded query={query}>
        {(incident) => (
          <>
            <PageHeader
              back={{ href: '/incidents', label: 'Incidents' }}
              title={incident.ticket}
              badge={<IncidentBadges incident={incident} />}
              description={<Opening incident={incident} />}
              actions={<IncidentActions incident={incident} />}
            />
            <IncidentSummary incident={incident} />
            <IncidentOutages ticket={incident.ticket} outages={incident.outages} />
            <div className="grid gap-x-10 gap-y-6 xl:grid-cols-[minmax(0,1fr)_23rem]">
              <div className="min-w-0 xl:order-last">
                <IncidentRecoveries ticket={ticket} sharedRuns={incident.shared_runs} />
              </div>
              <Section
                title="Timeline"
                actions={
                  <>
                    {incident.earlier_cursor && (
                      <Button size="sm" onClick={() => void setCursor(incident.earlier_cursor)}>
                        Show earlier
                      </Button>
                    )}
                    {cursor && (
                      <Button size="sm" onClick={showLatest}>
                        Show the latest
                      </Button>
                    )}
                  </>
                }
              >
                <Timeline entries={incident.timeline} />
                <NoteForm onSubmit={(text) => addNote.mutateAsync({ ticket, text })} />
              </Section>
            </div>
            <IncidentTenants incident={incident} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
