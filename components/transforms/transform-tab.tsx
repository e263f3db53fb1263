'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Section } from '@/components/ui/page';
import { PagedTable } from '@/components/ui/paged-table';
import { Skeleton } from '@/components/ui/skeleton';
import type { Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useApiPages } from '@/lib/client/hooks';
import type { ItemOf } from '@/lib/client/query-keys';
import type { Endpoint } from '@/lib/contracts/endpoints';
import { TransformEditor } from './transform-editor';
import { TransformPreview } from './transform-preview';

const STARTER = `function transform(payload, event) {
  return { type: event.type, data: payload };
}
`;

export function TransformTab({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const versions = useApiPages('listTransforms', { id: endpoint.id });
  const [draft, setDraft] = useState<string | null>(null);
  if (!versions.items)
    return versions.error ? (
      <ErrorState error={versions.error} onRetry={versions.refetch} />
    ) : (
      <Skeleton className="h-80" />
    );

  const [latest] = versions.items;
  const saved = latest?.code ?? null;
  const code = draft ?? saved ?? STARTER;
  const columns: Column<ItemOf<'listTransforms'>>[] = [
    {
      name: 'Version',
      width: 'w-20',
      cell: ({ version }) => <span className="font-medium">v{version}</span>,
    },
    { name: 'Saved by', cell: ({ created_by }) => created_by },
    { name: 'Saved', width: 'w-44', from: 'sm', cell: ({ created_at }) => <Time value={created_at} /> },
    {
      name: 'Code',
      width: 'w-32',
      align: 'right',
      cell: (row) =>
        row.code === null || row === latest ? (
          <span className="text-muted">{row.code === null ? 'Removed' : 'In use'}</span>
        ) : (
          <Button
            size="sm"
            aria-label={`Open v${row.version} in the editor`}
            onClick={() => setDraft(row.code)}
          >
            Open in editor
          </Button>
        ),
    },
  ];

  return (
    <div className="space-y-6">
      <TransformEditor endpoint={endpoint} code={code} saved={saved} onChange={setDraft} />
      <TransformPreview endpointId={endpoint.id} code={code} />
      {latest && (
        <Section title="Versions">
          <PagedTable
            label="Versions of the transform"
            pages={versions}
            columns={columns}
            rowKey={({ version }) => version}
          />
        </Section>
      )}
    </div>
  );
}
