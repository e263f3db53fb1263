import type { ReactNode } from 'react';
import { shortId } from '@/components/ui/format';
import { Link } from '@/components/ui/link';

const PAGES = new Map([
  ['src', 'sources'],
  ['ep', 'endpoints'],
  ['evt', 'events'],
  ['dlv', 'deliveries'],
  ['sel', 'selections'],
  ['run', 'runs'],
]);

export function AuditTarget({ target }: { target: string | null }): ReactNode {
  const prefix = /^([a-z]+)_[0-9a-f]{32}$/.exec(target ?? '')?.[1];
  if (!target || !prefix) return <span className="text-muted">{target ?? '–'}</span>;
  const page = PAGES.get(prefix);
  if (!page) return <span className="font-mono text-xs text-muted">{shortId(target)}</span>;
  return (
    <Link href={`/${page}/${target}`} title={target} className="relative link font-mono text-xs">
      {shortId(target)}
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
