'use client';

import type { ReactNode } from 'react';
import { shortId } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { useSources } from './use-sources';

/** An event with no source was published through the API. */
export function SourceName({ id, link = false }: { id: string | null; link?: boolean }): ReactNode {
  const source = useSources().find((one) => one.id === id);
  if (!source) return <span className="text-muted">{id ? shortId(id) : 'Publish API'}</span>;
  if (!link) return source.name;
  return (
    <Link href={`/sources/${source.id}`} className="link">
      {source.name}
    </Link>
  );
}
