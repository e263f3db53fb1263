'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { DownloadLink } from '@/components/ui/download-link';
import { EmptyState } from '@/components/ui/empty-state';
import { formatCount } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Section } from '@/components/ui/page';
import { PagedTable } from '@/components/ui/paged-table';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { Time } from '@/components/ui/time';
import { addressOf } from '@/lib/client/create-client';
import { useApiMutation, useApiPages } from '@/lib/client/hooks';
import { routes } from '@/lib/contracts/routes';
import type { Run } from '@/lib/contracts/runs';

export function RunEntities({ run: { id, endpoints, reconciliation } }: { run: Run }): ReactNode {
  const entities = useApiPages('listRunEntities', { id, limit: 10 });
  const reconcile = useApiMutation('reconcileRun', { inline: true });
  const names = new Map(endpoints.map(({ endpoint_id, name }) => [endpoint_id, name]));
  return (
    <Section
      title="Entities to reconcile"
      description="This run had no sequence to go by, so an older event may have arrived after a newer one."
      actions={
        <>
          {Boolean(entities.items?.length) && (
            <DownloadLink href={addressOf(routes.exportRunEntities, { id }).path} className={buttonClass()}>
              <Download />
              Download CSV
            </DownloadLink>
          )}
          {!reconciliation && (
            <ReasonDialog
              title="Mark the entities reconciled"
              description="Say how the consumer’s data was compared with the provider’s."
              submit="Mark reconciled"
              onSubmit={({ reason }) => reconcile.mutateAsync({ id, comment: reason })}
              trigger={<GatedButton permission="recovery.operate">Mark reconciled</GatedButton>}
            />
          )}
        </>
      }
    >
      {reconciliation && (
        <Callout tone="ok" title={`Reconciled by ${reconciliation.by}`}>
          <Time value={reconciliation.at} />: “{reconciliation.comment}”
        </Callout>
      )}
      <PagedTable
        label="Entities"
        pages={entities}
        rowKey={({ endpoint_id, entity_key }) => endpoint_id + entity_key}
        empty={
          <EmptyState title="It touched no named entity">
            If its events have no entity key, check the items below.
          </EmptyState>
        }
        columns={[
          { name: 'Entity', cell: ({ entity_key }) => <code className="text-xs">{entity_key}</code> },
          { name: 'Endpoint', from: 'sm', cell: ({ endpoint_id }) => names.get(endpoint_id) },
          {
            name: 'Deliveries',
            width: 'w-24',
            align: 'right',
            cell: ({ deliveries }) => formatCount(deliveries),
          },
        ]}
      />
    </Section>
  );
}
