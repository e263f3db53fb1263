import { found } from '@/lib/domain/refusal';
import type { Actor } from '@/lib/server/access/actor';
import { tenantsOf } from '@/lib/server/access/tenancy';
import type { OutputOf } from '@/lib/server/access/use-case';
import type { Queries } from '@/lib/server/platform/database';
import { toHex } from '@/lib/server/platform/digests';
import type { Event } from '@/lib/server/platform/generated/client';

export function eventView(event: Event): OutputOf<'getEvent'> {
  return { ...event, payload_sha256: toHex(event.payload_sha256) };
}

export async function findEvent(db: Queries, actor: Actor, id: string): Promise<Event> {
  return found(await db.event.findFirst({ where: { id, ...tenantsOf(actor) } }), 'event');
}
