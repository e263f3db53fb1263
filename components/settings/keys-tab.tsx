'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { describeRoles } from '@/components/data/describe-roles';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { FormDialog } from '@/components/ui/form-dialog';
import { plural } from '@/components/ui/format';
import { Section } from '@/components/ui/page';
import { PagedTable } from '@/components/ui/paged-table';
import { StatusBadge } from '@/components/ui/status-badge';
import type { Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useApiMutation, useApiPages } from '@/lib/client/hooks';
import type { ApiKey } from '@/lib/contracts/access';
import { NewKey } from './new-key';

function Expiry({ apiKey: { revoked_at, expires_at } }: { apiKey: ApiKey }): ReactNode {
  const now = useNow();
  if (revoked_at) return <StatusBadge status="revoked" />;
  return Date.parse(expires_at) <= now ? (
    <StatusBadge status="expired" />
  ) : (
    <Time value={expires_at} relative />
  );
}

function RevokeKey({ apiKey: { id, name, owner } }: { apiKey: ApiKey }): ReactNode {
  const revoke = useApiMutation('revokeKey', { inline: true, success: 'Key revoked' });
  return (
    <FormDialog
      danger
      title="Revoke this key?"
      description={`It belongs to ${owner}. Whatever uses it is refused from its next request on.`}
      submit={`Revoke ${name}`}
      onSubmit={() => revoke.mutateAsync({ id })}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
    />
  );
}

function limits({ tenants, incident, endpoint_ids }: ApiKey): string {
  const all = [
    incident,
    tenants?.join(', '),
    endpoint_ids.length > 0 && plural(endpoint_ids.length, 'endpoint'),
  ];
  return all.filter(Boolean).join(' · ') || '–';
}

const COLUMNS: Column<ApiKey>[] = [
  {
    name: 'Name',
    below: ({ last_used_at }) =>
      last_used_at && (
        <>
          Used <Time value={last_used_at} relative />
        </>
      ),
    cell: ({ id, name }) => (
      <span title={id} className="font-medium">
        {name}
      </span>
    ),
  },
  { name: 'Owner', from: 'md', cell: ({ owner }) => owner },
  {
    name: 'Roles',
    from: 'sm',
    wrap: true,
    cell: ({ roles, may_pull }) => describeRoles(roles) + (may_pull ? ' (may pull)' : ''),
  },
  { name: 'Limited to', from: 'xl', cell: (key) => <span className="text-muted">{limits(key)}</span> },
  {
    name: 'Last used',
    width: 'w-24',
    from: 'sm',
    cell: ({ last_used_at }) => <Time value={last_used_at} relative />,
  },
  { name: 'Expires', width: 'w-24', cell: (key) => <Expiry apiKey={key} /> },
  {
    name: 'Revoke',
    header: <span className="sr-only">Revoke</span>,
    width: 'w-22',
    align: 'right',
    cell: (key) => !key.revoked_at && <RevokeKey apiKey={key} />,
  },
];

export function KeysTab(): ReactNode {
  return (
    <Section title="API keys" description="For programs and the command line." actions={<NewKey />}>
      <PagedTable
        label="API keys"
        pages={useApiPages('listKeys', {})}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={<KeyRound />} title="No keys yet">
            Create one to publish events, report outcomes or script a recovery.
          </EmptyState>
        }
      />
    </Section>
  );
}
