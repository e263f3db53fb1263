import { ReadableStream } from 'node:stream/web';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Download } from '@/lib/contracts/route';
import { MASK } from '@/lib/domain/access/redaction';
import { toPublicId } from '@/lib/domain/ids';
import { invalidField } from '@/lib/server/access/parse-input';
import { isMasked, OF_EVENT } from '@/lib/server/access/payloads/masked-fields';
import type { OutputOf, UseCase } from '@/lib/server/access/use-case';
import { FENCE, type Sql, sql } from '@/lib/server/platform/database/database';
import { toPage } from '@/lib/server/platform/database/paging';
import { PRESENT_KEY } from '@/lib/server/ledger/reading/entity-keys';
import { type Cell, csvHeader, csvLine } from '@/lib/util/csv';
import { findRun } from './run-view';

type Entity = OutputOf<'listRunEntities'>['items'][number];

const SLICE = 1000;

const cursorOf = ({ endpoint_id, entity_key }: Entity): string =>
  Buffer.from(endpoint_id + entity_key).toString('base64url');

function parseCursor(cursor: string): [endpointId: string, entityKey: string] {
  const text = Buffer.from(cursor, 'base64url').toString();
  if (!z.guid().safeParse(text.slice(0, 36)).success || text.includes('\0')) {
    throw invalidField('cursor', "must be a previous page's next_cursor.");
  }
  return [text.slice(0, 36), text.slice(36)];
}

/**
 * Rows of `Entity`, in order. No index has them so, and each call reads all of the run's items. They are counted by
 * their keys as stored, so that a key's present spelling is worked out once and not for each item.
 */
function entitiesOf(selectionId: string, after?: [endpointId: string, entityKey: string]): Sql {
  return sql`
    SELECT endpoint_id, entity_key, sum(deliveries)::int AS deliveries FROM (
      SELECT endpoint_id, CASE WHEN is_masked THEN ${MASK} ELSE ${PRESENT_KEY} END AS entity_key, deliveries FROM (
        SELECT item.endpoint_id, e.source_id, e.entity_key, e.entity_alias, ${isMasked('entity_key', OF_EVENT)} AS is_masked,
               count(*) AS deliveries
        FROM selection_items item JOIN events e ON e.id = event_of(item.delivery_id)
        WHERE item.selection_id = ${selectionId}::uuid AND item.attempted AND e.entity_key IS NOT NULL
        GROUP BY 1, 2, 3, 4, 5
      ) e ${FENCE}
    ) spelled
    WHERE ${after ? sql`(endpoint_id, entity_key) > (${after[0]}::uuid, ${after[1]})` : sql`true`}
    GROUP BY 1, 2 ORDER BY 1, 2`;
}

export const listRunEntities: UseCase<'listRunEntities'> = async ({ db, actor }, { id, ...paging }) => {
  const { selection_id } = await findRun(db, actor, id);
  const after = paging.cursor === undefined ? undefined : parseCursor(paging.cursor);
  const entities = await db.$queryRaw<Entity[]>`${entitiesOf(selection_id, after)} LIMIT ${paging.limit + 1}`;
  return toPage(entities, paging, cursorOf);
};

/** Lets other requests in between its slices. */
async function* csvOf(slices: { rows: string }[]): AsyncGenerator<Buffer> {
  yield Buffer.from(csvHeader(['entity_key', 'endpoint_id', 'deliveries']));
  for (const { rows } of slices) {
    await setImmediate();
    yield Buffer.from((JSON.parse(rows) as Cell[][]).map(csvLine).join(''));
  }
}

export const exportRunEntities: UseCase<'exportRunEntities'> = async ({ db, actor }, { id }) => {
  const { selection_id } = await findRun(db, actor, id);
  const slices = await db.$queryRaw<{ rows: string }[]>`
    SELECT json_agg(json_build_array(entity_key, public_id('ep', endpoint_id), deliveries) ORDER BY place)::text AS rows
    FROM (SELECT *, row_number() OVER () AS place FROM (${entitiesOf(selection_id)}) entities) numbered
    GROUP BY place / ${SLICE} ORDER BY min(place)`;
  return {
    contentType: 'text/csv; charset=utf-8',
    filename: `${toPublicId('run', id)}-entities.csv`,
    body: ReadableStream.from(csvOf(slices)) as Download['body'],
  };
};
