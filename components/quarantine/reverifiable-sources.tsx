'use client';

import { type ReactNode, useState } from 'react';
import { SourceRefusals } from '@/components/sources/source-refusals';
import { useApi } from '@/lib/client/hooks';
import type { QuarantineEntry } from '@/lib/contracts/quarantine';

function Refusals({ id }: { id: string }): ReactNode {
  const source = useApi('getSource', { id }).data;
  return (
    source && (
      <section className="space-y-2">
        <h2 className="truncate text-xs font-medium text-muted">At {source.name}</h2>
        <SourceRefusals source={source} />
      </section>
    )
  );
}

/** Re-verifying is done for a whole source. Its notice outlasts the entries, to show the result. */
export function ReverifiableSources({
  entries,
  sourceIds,
}: {
  entries: QuarantineEntry[];
  sourceIds: string[];
}): ReactNode {
  const [shown, setShown] = useState<string[]>([]);
  const refusing = sourceIds.filter(
    (id) =>
      !shown.includes(id) &&
      entries.some(({ source_id, reason }) => source_id === id && reason === 'invalid_signature'),
  );
  if (refusing.length > 0) setShown([...shown, ...refusing]);
  return shown.map((id) => <Refusals key={id} id={id} />);
}
