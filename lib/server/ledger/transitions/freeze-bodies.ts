import type pg from 'pg';
import { packBytes } from '@/lib/server/platform/database/packed-bytes';
import { arrayParameters, unnestOf } from '@/lib/server/platform/database/unnest';

export interface BodyToFreeze {
  delivery_id: string;
  claim: number;
  transform_version: number;
  sha256: Buffer;
  sealed: Buffer;
}

const COLUMNS = { delivery_id: 'uuid', claim: 'bigint', transform_version: 'int', sha256: 'bytea' } as const;

// A transform's output is committed before it is sent, so that a repeat after a crash has the same bytes. Until an
// attempt is logged it may still be replaced, but only by the holder of the claim.
const FREEZE = `
  INSERT INTO delivery_contents (delivery_id, kind, part, sha256, sealed)
  SELECT delivery_id, 'body', transform_version, sha256,
         substring($1::bytea FROM ($2::int[])[ordinality] FOR ($3::int[])[ordinality])
  FROM ${unnestOf(COLUMNS, 4)}
  WHERE (SELECT claim FROM queue WHERE delivery_id = given.delivery_id) = given.claim
  ON CONFLICT (delivery_id, kind, part) DO UPDATE SET sha256 = excluded.sha256, sealed = excluded.sealed
  RETURNING delivery_id`;

/** Says for each whether it was frozen; one that was not is no longer this worker's to send. */
export async function freezeBodies(hot: pg.Pool, bodies: BodyToFreeze[]): Promise<boolean[]> {
  const values = [...packBytes(bodies.map(({ sealed }) => sealed)), ...arrayParameters(COLUMNS, bodies)];
  const { rows } = await hot.query<{ delivery_id: string }>({ name: 'freeze-bodies', text: FREEZE, values });
  const frozen = new Set(rows.map(({ delivery_id }) => delivery_id));
  return bodies.map(({ delivery_id }) => frozen.has(delivery_id));
}
