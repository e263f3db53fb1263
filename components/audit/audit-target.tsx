import type { ReactNode } from 'react';
import { shortId } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { AuditEntry } from '@/lib/contracts/audit';

const PAGES = new Map([
  ['src', 'sources'],
  ['ep', 'endpoints'],
  ['evt', 'events'],
  ['dlv', 'deliveries'],
  ['sel', 'selections'],
  ['run', 'runs'],
]);

/** By the name that it had at the time, where the entry recorded one. */
export function AuditTarget({
  entry: { target, details },
  full = false,
}: {
  entry: AuditEntry;
  full?: boolean;
}): ReactNode {
  const prefix = /^([a-z]+)_[0-9a-f]{32}$/.exec(target ?? '')?.[1];
  if (!target || !prefix) return <span className="text-muted">{target ?? '–'}</span>;
  const id = <code className="text-xs">{full ? target : shortId(target)}</code>;
  const page = PAGES.get(prefix);
  if (!page) return <span className="text-muted">{id}</span>;
  return (
    <Link href={`/${page}/${target}`} title={target} className="relative link">
      {typeof details.name === 'string' && !full ? details.name : id}
    </Link>
  );
}

export function IncidentLink({ ticket }: { ticket: string }): ReactNode {
  return (
    <Link href={`/incidents/${encodeURIComponent(ticket)}`} className="relative link">
      {ticket}
    </Link>
  );
}
