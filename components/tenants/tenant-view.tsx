'use client';

import { Pencil, Plug, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useCan } from '@/components/data/member';
import { explorerHref } from '@/components/delivery-filter/address';
import { ENDPOINT_SUMMARY_COLUMNS } from '@/components/endpoints/endpoint-columns';
import { NewEndpoint } from '@/components/endpoints/new-endpoint';
import { OpenOutages, PastOutages } from '@/components/overview/outages';
import { PortalLinks } from '@/components/portal-admin/portal-links';
import { ButtonLink } from '@/components/ui/button';
import { Id } from '@/components/ui/copy';
import { Definition, Definitions } from '@/components/ui/definitions';
import { EmptyState } from '@/components/ui/empty-state';
import { Loaded } from '@/components/ui/error-state';
import { FormDialog } from '@/components/ui/form-dialog';
import { plural } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Card, Page, PageHeader, Section } from '@/components/ui/page';
import { PagedTable } from '@/components/ui/paged-table';
import { Time } from '@/components/ui/time';
import { type Pages, useApi, useApiMutation, useApiPages } from '@/lib/client/hooks';
import type { Endpoint } from '@/lib/contracts/endpoints';
import type { Tenant } from '@/lib/contracts/tenants';
import { TenantDialog } from './tenant-dialog';

function DeleteTenant({ name, endpoints }: { name: string; endpoints: Pages<Endpoint> }): ReactNode {
  const router = useRouter();
  const remove = useApiMutation('deleteTenant', {
    inline: true,
    refresh: false,
    success: `${name} was deleted`,
    onSuccess: () => router.push('/tenants'),
  });
  const count = endpoints.items?.length ?? 0;
  const withEndpoints =
    count > 0 ? ` and ${endpoints.hasMore ? 'more than ' : ''}${plural(count, 'endpoint')}` : '';
  return (
    <FormDialog
      danger
      title={`Delete ${name}?`}
      description="Its endpoints are deleted, what is pending for them is dropped, and its portal links stop working. Its events and deliveries stay until retention or an erasure removes them."
      submit={`Delete ${name}${withEndpoints}`}
      onSubmit={() => remove.mutateAsync({ name })}
      trigger={
        <GatedButton
          permission="endpoints.manage"
          blocked={name === 'default' && 'The default tenant cannot be deleted'}
        >
          <Trash2 />
          Delete
        </GatedButton>
      }
    />
  );
}

function Outages({ tenant }: { tenant: string }): ReactNode {
  const outages = useApiPages('listOutages', { tenant }, { live: true });
  return (
    <>
      <OpenOutages pages={outages} />
      <PastOutages pages={outages} />
    </>
  );
}

function Facts({ tenant }: { tenant: Tenant }): ReactNode {
  return (
    <Card className="grid items-start gap-x-8 gap-y-2 xl:grid-cols-2">
      <Definitions>
        <Definition term="Name">
          <Id value={tenant.name} />
        </Definition>
        {tenant.alias && (
          <Definition term="Also known as">
            <Id value={tenant.alias} />
          </Definition>
        )}
        <Definition term="Created">
          <Time value={tenant.created_at} />
        </Definition>
        <Definition term="Private networks">
          {tenant.allow_private_networks ? 'Opened to it' : 'Not opened to it here'}
        </Definition>
      </Definitions>
      {Object.keys(tenant.metadata).length > 0 && (
        <Definitions>
          {Object.entries(tenant.metadata).map(([key, value]) => (
            <Definition key={key} term={key}>
              {value}
            </Definition>
          ))}
        </Definitions>
      )}
    </Card>
  );
}

export function TenantView({ name }: { name: string }): ReactNode {
  const endpoints = useApiPages('listEndpoints', { tenant: [name] }, { live: true });
  const seesHistory = useCan('metadata.read');
  return (
    <Loaded query={useApi('getTenant', { name })}>
      {(tenant) => (
        <Page>
          <PageHeader
            back={{ href: '/tenants', label: 'Tenants' }}
            title={tenant.display_name ?? name}
            actions={
              <>
                {seesHistory && <ButtonLink href={explorerHref({ tenant: [name] })}>Deliveries</ButtonLink>}
                <TenantDialog
                  tenant={tenant}
                  trigger={
                    <GatedButton permission="endpoints.manage">
                      <Pencil />
                      Edit
                    </GatedButton>
                  }
                />
                <DeleteTenant name={name} endpoints={endpoints} />
              </>
            }
          />
          <Facts tenant={tenant} />
          <Section title="Endpoints" actions={<NewEndpoint tenant={name} />}>
            <PagedTable
              label="Endpoints"
              pages={endpoints}
              columns={ENDPOINT_SUMMARY_COLUMNS}
              rowKey={({ id }) => id}
              empty={
                <EmptyState icon={<Plug />} title="No endpoints yet">
                  What you publish to it goes nowhere until you add one, or the customer does in the portal.
                </EmptyState>
              }
            />
          </Section>
          <PortalLinks tenant={name} />
          {seesHistory && <Outages tenant={name} />}
        </Page>
      )}
    </Loaded>
  );
}
