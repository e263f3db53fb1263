import type { ErasurePlace } from '@/lib/contracts/erasure';
import { asWhole, type Finder, pathTo, readingsOf } from '@/lib/domain/access/find-value';
import { searchedAs } from '@/lib/domain/delivery/searched-value';
import { eventIdOf, toPublicId } from '@/lib/domain/ids';
import { contentOf, payloadFields } from '@/lib/schemes';
import { isForm, queryOf } from '@/lib/schemes/payload';
import { scanEvents, type Scanned, type ScanPosition } from '@/lib/server/ledger/reading/scan-events';
import { IS_NO_ALERT } from '@/lib/server/ledger/reading/traffic';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { decryptContent, ifDecryptable } from '@/lib/server/platform/crypto/private-bytes';
import { FENCE, type Queries, sql, uuidArray } from '@/lib/server/platform/database/database';
import type { DeliveryContent } from '@/lib/server/platform/generated/client';
import { hasValue, type Reading, type Target } from './order';

/** Past this, further paths of a source are counted together. */
const MAX_PLACES = 50;

type Where = Pick<ErasurePlace, 'part' | 'path'>;
/** `same_path` is where a source of the tenant declares the field. */
type Finding = Where | 'same_path' | 'unreadable' | null;

function findIn(event: Scanned, { declared_by }: Target, value: string, holds: Finder): Finding {
  const { source, requests, entity_key, event_key, sequence } = event;
  const paths = [...new Set(declared_by.map(({ path }) => path))];
  const isValue = (text: unknown): boolean =>
    typeof text === 'string' && searchedAs(text)[0] === searchedAs(value)[0];
  let [where, isUnreadable]: [Where | null, boolean] = [null, requests === null];
  for (const request of requests ?? []) {
    const { bytes, problem } = contentOf(request);
    const [body, form] = [bytes.toString(), isForm(request.headers['content-type'])];
    const inBody = readingsOf(body, form).some(holds);
    const inRequest = [...readingsOf(queryOf(request.target), true), ...Object.values(request.headers)].some(
      holds,
    );
    isUnreadable ||= problem !== null;
    if (!inBody && !inRequest) continue;
    const field = payloadFields(source, { ...request, url: request.target });
    if (paths.some((path) => field(path).some(isValue))) return 'same_path';
    where ??= inBody ? { part: 'body', path: pathTo(holds, body, form) } : { part: 'request', path: null };
  }
  if (where?.part !== 'body' && [entity_key, event_key, sequence].some((key) => key !== null && holds(key)))
    return { part: 'keys', path: null };
  return where ?? (isUnreadable ? 'unreadable' : null);
}

/** Those of these events that a consumer named the value in an answer to. */
async function answeredWith(
  db: Queries,
  keyring: Keyring,
  ids: string[],
  holds: Finder,
): Promise<Set<string>> {
  const answers = await db.$queryRaw<Pick<DeliveryContent, 'delivery_id' | 'kind' | 'sealed'>[]>`
    SELECT own.* FROM unnest(${uuidArray(ids)}) AS e(id) CROSS JOIN LATERAL (
      SELECT delivery_id, kind, sealed FROM delivery_contents
      WHERE delivery_id BETWEEN e.id AND last_delivery_of(e.id) AND kind IN ('response', 'outcome_detail') ${FENCE}
    ) own`;
  const naming = answers.filter(({ delivery_id, kind, sealed }) => {
    const answer = ifDecryptable(() => decryptContent(keyring, eventIdOf(delivery_id), kind, sealed));
    return answer !== null && readingsOf(answer.toString(), false).some(holds);
  });
  return new Set(naming.map(({ delivery_id }) => eventIdOf(delivery_id)));
}

function withPlace(places: ErasurePlace[], { source_id, source }: Scanned, where: Where): ErasurePlace[] {
  const origin = { source_id: source_id && toPublicId('src', source_id), source_name: source?.name ?? null };
  const find = (path: string | null): ErasurePlace | undefined =>
    places.find(
      (place) => place.source_id === origin.source_id && place.part === where.part && place.path === path,
    );
  const path = find(where.path) || places.length < MAX_PLACES ? where.path : null;
  const known = find(path);
  return known
    ? places.map((place) => (place === known ? { ...known, events: known.events + 1 } : place))
    : [...places, { ...origin, part: where.part, path, events: 1 }];
}

export const startReading = (position: ScanPosition): Reading => ({ position, elsewhere: [], unreadable: 0 });

export interface Found {
  reading: Reading;
  /** Of this piece, the events that have the value at the field's path, and those that have it anywhere else. */
  atPath: string[];
  elsewhere: string[];
}

/** Reads on through the tenant's events that the index does not lead to. Redacted values are read too: they must go. */
export async function readOn(
  db: Queries,
  keyring: Keyring,
  target: Target,
  value: string,
  before: Reading,
): Promise<Found> {
  const holds = asWhole(value);
  const findings = new Map<Scanned, Finding>();
  const wanted = sql`e.tenant = ${target.tenant} AND (${hasValue(target)}) IS NOT TRUE AND ${IS_NO_ALERT}`;
  const position = await scanEvents(db, keyring, before.position, wanted, (event) =>
    findings.set({ ...event, requests: null }, findIn(event, target, value, holds)),
  );
  const silent = [...findings].filter(([, finding]) => finding === null).map(([{ id }]) => id);
  const answered = await answeredWith(db, keyring, silent, holds);

  const found: Found = { reading: { ...before, position }, atPath: [], elsewhere: [] };
  for (const [event, inEvent] of findings) {
    const finding = answered.has(event.id) ? ({ part: 'answers', path: null } as const) : inEvent;
    if (finding === 'same_path') found.atPath.push(event.id);
    else if (finding === 'unreadable') found.reading.unreadable++;
    else if (finding) {
      found.elsewhere.push(event.id);
      found.reading.elsewhere = withPlace(found.reading.elsewhere, event, finding);
    }
  }
  return found;
}
