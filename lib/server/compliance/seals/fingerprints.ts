import { createCipheriv, hkdfSync } from 'node:crypto';
import { toPublicId, toUuid } from '@/lib/domain/ids';
import { FACT, type Fingerprint, LEAF_PARTS, type SealedTable } from '@/lib/domain/compliance/seals';
import { joinSql, type Queries, type Sql, sql } from '@/lib/server/platform/database/database';
import { Prisma } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';

export interface HistoryRecord extends Fingerprint {
  /** The event's id or the delivery's, then the attempt's number. */
  identity: Buffer;
}

const binary = (columns: Sql): Sql => sql`record_send(ROW(${columns}))`;

// The columns of a row `r` in each part of its leaf. Changing these would break every stored seal. They are hashed
// in PostgreSQL's binary format, which no setting changes; an enum goes as text, as its type's number is not stable.
const PARTS = {
  events: [
    binary(
      sql`r.seq, r.id, r.received_at, r.tenant, r.source_id, r.content_type, r.retention_class, r.payload_size, r.payload_sha256`,
    ),
    binary(sql`r.seq, r.signature_result::text, r.type, r.occurred_at, r.unrouted_reason::text`),
    // Channels add nothing where there are none, so the seals from before they existed still fit.
    sql`${binary(sql`r.seq, r.event_key, r.provider_delivery_id, r.entity_key, r.sequence, r.sequence_rank::text`)}
        || coalesce(array_send(r.channels), '')`,
  ],
  attempts: [
    binary(sql`r.seq, r.delivery_id, r.attempt_no, r.endpoint_id, r.tenant, r.run_id, r.created_at, r.duration_ms, r.url_id,
        r.status_code, r.error_class::text, r.error, r.response_bytes, r.response_truncated, r.code_version, r.body_sha256`),
  ],
};

const IDENTITY = {
  events: sql`uuid_send(r.id) || int4send(0)`,
  attempts: sql`uuid_send(r.delivery_id) || int4send(r.attempt_no)`,
};

const fact = (name: keyof typeof FACT, condition: Sql): Sql => sql`(${condition})::int * ${FACT[name]}::int`;

/** Sealing reads no other table; verifying does. Marking needs only the part of a leaf that never changes. */
type Purpose = 'sealing' | 'verifying' | 'marking';

const partsFor = <Part>(purpose: Purpose, parts: Part[]): Part[] =>
  purpose === 'marking' ? parts.slice(0, 1) : parts;

const FACTS: Record<Purpose, Record<SealedTable, Sql>> = {
  marking: { events: sql`0`, attempts: sql`0` },
  sealing: { events: fact('refused', sql`r.signature_result IN ('invalid', 'expired')`), attempts: sql`0` },
  verifying: {
    events: sql`${fact('noPayload', sql`(SELECT true FROM payloads WHERE event_id = r.id) IS NULL`)}
      + ${fact('noKeys', sql`num_nonnulls(r.event_key, r.provider_delivery_id, r.entity_key, r.sequence, r.sequence_rank, r.channels) = 0`)}`,
    attempts: fact(
      'unknownToDelivery',
      sql`r.attempt_no NOT BETWEEN 1 AND coalesce((SELECT last_attempt_no FROM deliveries WHERE id = r.delivery_id), 0)`,
    ),
  },
};

const AES_BLOCK = 16;
const OFFSET = { attemptNo: 16, facts: 20, seq: 24, hashes: 32 };

export const tableSql = (table: SealedTable): Sql => Prisma.raw(table);

/** A subquery for the rows `r` that match, packed into one text: Prisma takes far longer over rows, or over bytes. */
export function packedRecords(table: SealedTable, where: Sql, purpose: Purpose): Sql {
  const hashes = partsFor(purpose, PARTS[table]).map((part) => sql`substring(sha256(${part}) FOR 16)`);
  return sql`(
    SELECT encode(string_agg(${IDENTITY[table]} || int4send(${FACTS[purpose][table]}) || int8send(r.seq) || ${joinSql(hashes, ' || ')}, ''), 'base64')
    FROM ${tableSql(table)} r WHERE ${where}
  )`;
}

/**
 * Each hash is one AES block, so one pass of the bare cipher keys them all. Without the key, nobody can search
 * for another record with the same short leaf, or guess an erased key from one.
 */
function keyed(keyring: Keyring, blocks: Buffer): Buffer {
  const secret = keyring.all('index')[0]?.key ?? keyring.current('index');
  const key = Buffer.from(hkdfSync('sha256', secret, '', 'reprise seals', 32));
  return createCipheriv('aes-256-ecb', key, null).setAutoPadding(false).update(blocks);
}

export function unpackRecords(
  keyring: Keyring,
  table: SealedTable,
  packed: string | null,
  purpose: Purpose,
): HistoryRecord[] {
  if (!packed) return [];
  const plain = Buffer.from(packed, 'base64');
  const hashes = keyed(keyring, plain);
  const lengths = partsFor(purpose, Object.values(LEAF_PARTS[table]));
  const records: HistoryRecord[] = [];
  for (let at = 0; at < plain.length; at += OFFSET.hashes + lengths.length * AES_BLOCK) {
    const start = at + OFFSET.hashes;
    let end = start;
    for (const [part, length] of lengths.entries()) {
      hashes.copyWithin(end, start + part * AES_BLOCK, start + part * AES_BLOCK + length);
      end += length;
    }
    records.push({
      identity: plain.subarray(at, at + OFFSET.facts),
      facts: plain.readInt32BE(at + OFFSET.facts),
      seq: Number(plain.readBigInt64BE(at + OFFSET.seq)),
      leaf: hashes.subarray(start, end),
    });
  }
  return records;
}

export async function readRecords(
  keyring: Keyring,
  db: Queries,
  table: SealedTable,
  where: Sql,
  purpose: Purpose = 'sealing',
): Promise<HistoryRecord[]> {
  const [row] = await db.$queryRaw<
    { packed: string | null }[]
  >`SELECT ${packedRecords(table, where, purpose)} AS packed`;
  return unpackRecords(keyring, table, row?.packed ?? null, purpose);
}

export const uuidOf = ({ identity }: HistoryRecord): string =>
  toUuid(identity.toString('hex', 0, OFFSET.attemptNo));

export function nameOf(table: SealedTable, record: HistoryRecord): string {
  return table === 'events'
    ? `event ${toPublicId('evt', uuidOf(record))}`
    : `attempt ${record.identity.readInt32BE(OFFSET.attemptNo)} of ${toPublicId('dlv', uuidOf(record))}`;
}
