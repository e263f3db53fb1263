'use client';

import { Radar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { plural } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { StatusBadge } from '@/components/ui/status-badge';
import { RowLink, Table } from '@/components/ui/table';
import { useApiMutation } from '@/lib/client/hooks';
import type { Endpoint } from '@/lib/contracts/endpoints';
import { describeProbe } from './describe-probe';

export function ProbeMany({ endpoints, onDone }: { endpoints: Endpoint[]; onDone: () => void }): ReactNode {
  const probe = useApiMutation('probeEndpoints');
  // A probe can take an endpoint out of a filtered list, so the names are those from before it.
  const [names, setNames] = useState(new Map<string, string>());
  const results = probe.data?.toSorted((a, b) => Number(a.ok) - Number(b.ok));

  function start(): void {
    setNames(new Map(endpoints.map(({ id, name }) => [id, name])));
    probe.mutate({ endpoint_ids: endpoints.map(({ id }) => id) }, { onSuccess: onDone });
  }

  return (
    <>
      <GatedButton
        permission="endpoints.probe"
        blocked={endpoints.length === 0 && 'Tick the endpoints to probe'}
        busy={probe.isPending}
        onClick={start}
      >
        <Radar />
        {endpoints.length > 0 ? `Probe ${plural(endpoints.length, 'endpoint')}` : 'Probe'}
      </GatedButton>
      {results && (
        <Dialog
          wide
          open
          onOpenChange={probe.reset}
          title={`${results.filter(({ ok }) => ok).length} of ${plural(results.length, 'probe')} passed`}
        >
          <Table
            label="Probe results"
            rows={results}
            rowKey={({ endpoint_id }) => endpoint_id}
            columns={[
              {
                name: 'Endpoint',
                cell: ({ endpoint_id }) => (
                  <RowLink href={`/endpoints/${endpoint_id}`}>{names.get(endpoint_id)}</RowLink>
                ),
              },
              {
                name: 'Probe',
                width: 'w-22',
                cell: ({ ok }) =>
                  ok ? <StatusBadge status="active">Passed</StatusBadge> : <StatusBadge status="failed" />,
              },
              { name: 'Answer', width: 'sm:w-1/2', wrap: true, cell: describeProbe },
            ]}
          />
          <DialogActions close="Done" />
        </Dialog>
      )}
    </>
  );
}
