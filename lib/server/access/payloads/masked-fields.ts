// Intake keeps a redacted value out of the envelope. Events that were stored before the path was redacted have it there
// still, where seals vouch for it and ordering needs it. So it is masked as it is read, and no filter matches it.

import { MASK } from '@/lib/domain/access/redaction';
import { acrossTenants } from '@/lib/server/access/actors/visible-to';
import { type Queries, type Sql, sql } from '@/lib/server/platform/database/database';
import type { Event } from '@/lib/server/platform/generated/client';

export const ENVELOPE_FIELDS = [
  'type',
  'event_key',
  'provider_delivery_id',
  'entity_key',
  'sequence',
  'occurred_at',
] as const;
export type EnvelopeField = (typeof ENVELOPE_FIELDS)[number];

/** Where a query has an event's source and its id. */
export interface EventColumns {
  source_id: Sql;
  id: Sql;
}

export const OF_EVENT: EventColumns = { source_id: sql`e.source_id`, id: sql`e.id` };
export const OF_DELIVERY: EventColumns = { source_id: sql`d.source_id`, id: sql`d.event_id` };

/** The table is read once for a statement, and is nearly always empty. */
export const isMasked = (field: EnvelopeField, { source_id, id }: EventColumns): Sql => sql`coalesce(
  ${id} <= ((SELECT jsonb_object_agg(source_id, through_id) FROM masked_fields WHERE field = ${field}) ->> ${source_id}::text)::uuid,
  false
)`;

/** A text column, as it may be shown. */
export const shown = (field: EnvelopeField, column: Sql, event: EventColumns): Sql =>
  sql`CASE WHEN ${column} IS NOT NULL AND ${isMasked(field, event)} THEN ${MASK}::text ELSE ${column} END`;

type Envelope = Partial<Record<EnvelopeField, unknown>>;

/** Masks a row that has an event's `id` and `source_id`, and any fields of its envelope. */
export type MaskEnvelope = <Row extends Pick<Event, 'id' | 'source_id'> & Envelope>(event: Row) => Row;

export async function envelopeMask(db: Queries): Promise<MaskEnvelope> {
  const fields = await acrossTenants(db).maskedField.findMany();
  return (event) => {
    const masks = fields
      .filter(({ source_id, through_id }) => source_id === event.source_id && event.id <= through_id)
      .filter(({ field }) => event[field as EnvelopeField] != null)
      .map(({ field }): [string, string | null] => [field, field === 'occurred_at' ? null : MASK]);
    return { ...event, ...Object.fromEntries(masks) };
  };
}
