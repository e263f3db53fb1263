// Reads stored events' bodies, newest first, for a value that no index knows: a search, or an erasure. Each call does a
// bounded piece, however long the history and however few of its events are wanted, and says where to go on.

import { z } from 'zod';
import { firstIdAt, timeOf } from '@/lib/domain/ids';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import {
  decryptRequest,
  ifDecryptable,
  type StoredRequest,
} from '@/lib/server/platform/crypto/private-bytes';
import { type Queries, type Sql, sql, uuidArray } from '@/lib/server/platform/database/database';
import type { Event, Source } from '@/lib/server/platform/generated/client';
import { chunksBySize } from '@/lib/server/platform/runtime/chunks';

/** Of ids that one call goes over, of events that it reads, and of time that it takes unless one body needs longer. */
const PIECE = { ids: 20_000, events: 1000, ms: 250 };

/** It goes down from `start` to `floor`. */
export const scanPosition = z.object({
  start: z.string(),
  floor: z.string(),
  /** Events from this id on are done. Null when none is left. */
  before: z.string().nullable(),
});
export type ScanPosition = z.output<typeof scanPosition>;

export async function startScan(db: Queries, from: Date | undefined, to: Date): Promise<ScanPosition> {
  const start = firstIdAt(to);
  const [oldest] = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM events WHERE id >= ${firstIdAt(from ?? new Date(0))}::uuid AND id < ${start}::uuid ORDER BY id LIMIT 1`;
  return { start, floor: oldest?.id ?? start, before: oldest ? start : null };
}

const msOf = (id: string): number => timeOf(id).getTime();

/** How much of the time has been gone over, from 0 to 1. Counting what is left would cost as much as the scan. */
export function progressOf({ start, floor, before }: ScanPosition): number {
  if (before === null) return 1;
  return Math.min(0.99, (msOf(start) - msOf(before)) / Math.max(msOf(start) - msOf(floor), 1));
}

type Row = Pick<Event, 'id' | 'source_id' | 'payload_size' | 'entity_key' | 'event_key' | 'sequence'>;

export interface Scanned extends Row {
  source: Pick<Source, 'name' | 'scheme' | 'redaction_paths'> | null;
  /** None once it is purged, and two for an import that has its genuine copy. Null when it cannot be decrypted. */
  requests: StoredRequest[] | null;
}

function opened(keyring: Keyring, id: string, copies: (Uint8Array | null)[]): StoredRequest[] | null {
  return ifDecryptable(() => copies.flatMap((copy) => (copy ? decryptRequest(keyring, id, copy) : [])));
}

/** Gives `visit` the next of the events `e` that are `wanted`. The caller audits whatever it tells of them. */
export async function scanEvents(
  db: Queries,
  keyring: Keyring,
  position: ScanPosition,
  wanted: Sql,
  visit: (event: Scanned) => void,
): Promise<ScanPosition> {
  const { before, floor } = position;
  const [edge] = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM events WHERE id < ${before}::uuid AND id >= ${floor}::uuid ORDER BY id DESC OFFSET ${PIECE.ids} LIMIT 1`;
  const rows = await db.$queryRaw<Row[]>`
    SELECT id, source_id, payload_size, entity_key, event_key, sequence FROM events e
    WHERE e.id < ${before}::uuid AND e.id >= ${edge?.id ?? floor}::uuid AND ${wanted} ORDER BY e.id DESC LIMIT ${PIECE.events}`;
  const sources = await db.source.findMany({
    where: { id: { in: [...new Set(rows.flatMap(({ source_id }) => source_id ?? []))] } },
    select: { id: true, name: true, scheme: true, redaction_paths: true },
  });
  const sourceOf = new Map(sources.map((source) => [source.id, source]));

  const deadline = performance.now() + PIECE.ms;
  for (const chunk of chunksBySize(rows, ({ payload_size }) => payload_size)) {
    const payloads = await db.$queryRaw<
      { event_id: string; sealed: Uint8Array; genuine: Uint8Array | null }[]
    >(sql`SELECT * FROM payloads WHERE event_id = ANY(${uuidArray(chunk.map(({ id }) => id))})`);
    const copiesOf = new Map(payloads.map(({ event_id, sealed, genuine }) => [event_id, [sealed, genuine]]));
    for (const row of chunk) {
      const source = sourceOf.get(row.source_id ?? '') ?? null;
      visit({ ...row, source, requests: opened(keyring, row.id, copiesOf.get(row.id) ?? []) });
      if (performance.now() > deadline) return { ...position, before: row.id };
    }
  }
  return { ...position, before: rows[PIECE.events - 1]?.id ?? edge?.id ?? null };
}
