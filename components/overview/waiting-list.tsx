'use client';

import {
  Archive,
  GitCompareArrows,
  ListChecks,
  type LucideIcon,
  MailX,
  Play,
  ShieldAlert,
  Signature,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '@/components/data/member';
import { formatCount } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import { type Waiting, WAITING_CAP } from '@/lib/contracts/overview';
import { SideList, SideRow } from './side-list';

type Look = readonly [
  LucideIcon,
  one: string,
  many: string,
  href: (oldestId: string, email: string) => string,
];

/** A decision leads straight to the oldest that waits for it; a pile leads to its list. */
const LOOKS: Record<Waiting['kind'], Look> = {
  approve: [ListChecks, 'selection to approve', 'selections to approve', (id) => `/selections/${id}`],
  review: [
    ShieldAlert,
    'use of break-glass to review',
    'uses of break-glass to review',
    (id) => `/runs/${id}`,
  ],
  accept_change: [
    GitCompareArrows,
    'run with a change to accept',
    'runs with a change to accept',
    (id) => `/runs/${id}`,
  ],
  countersign: [Signature, 'change to countersign', 'changes to countersign', () => '/settings'],
  execute: [Play, 'approved selection to run', 'approved selections to run', (id) => `/selections/${id}`],
  quarantine: [
    Archive,
    'quarantine entry of yours',
    'quarantine entries of yours',
    (_, email) => `/quarantine?owner=${encodeURIComponent(email)}`,
  ],
  dead_letters: [MailX, 'open dead letter', 'open dead letters', () => '/dead-letters'],
};

export function WaitingList({ waiting }: { waiting: Waiting[] }): ReactNode {
  const { email } = useMe();
  return (
    <SideList title="Waiting for you" empty="Nothing needs your decision.">
      {waiting.map(({ kind, count, since, oldest_id }) => {
        const [Icon, one, many, href] = LOOKS[kind];
        return (
          <SideRow key={kind} href={href(oldest_id, email)} icon={<Icon />}>
            <span className="block font-medium">
              {formatCount(count)}
              {count >= WAITING_CAP && '+'} {count === 1 ? one : many}
            </span>
            <span className="block text-xs text-muted">
              {count > 1 ? 'The oldest came' : 'It came'} <Time value={since} relative />
            </span>
          </SideRow>
        );
      })}
    </SideList>
  );
}
