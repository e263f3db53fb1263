import pLimit from 'p-limit';
import { newId } from '@/lib/domain/ids';
import { acrossTenants } from '@/lib/server/access/actors/visible-to';
import { conditionTrier } from '@/lib/server/access/payloads/try-conditions';
import type { Context, UseCase } from '@/lib/server/access/use-case';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { wouldRoute } from '@/lib/server/pipeline/catalog/stored-routing';
import type { Services } from '@/lib/server/pipeline/services';
import { decryptRequest, ifDecryptable } from '@/lib/server/platform/crypto/private-bytes';
import type { Sql } from '@/lib/server/platform/database/database';
import { chunksBySize } from '@/lib/server/platform/runtime/chunks';
import { later } from '@/lib/util/time';

/** One page is fetched while another is read. */
const PAGES_AT_ONCE = 2;
const REPORT_MS = 500;
/** A dry run that has been silent for this long has died. */
const SILENT_MS = 60_000;

type Report = (examined: number, total: number) => Promise<void>;

const PAYLOADS = `
  SELECT e.id, e.source_id, e.type, coalesce(p.genuine, p.sealed) AS sealed
  FROM events e JOIN payloads p ON p.event_id = e.id WHERE e.id = ANY($1::uuid[]) AND p.event_id = ANY($1::uuid[])`;

type Candidate = Parameters<typeof wouldRoute>[2] & { sealed: Uint8Array };

/** Null when it turns on a redacted value. Counts would spell that out, so it is tried only as a run sends the event. */
function passes(context: Context<Services>, endpoint: CatalogEndpoint, event: Candidate): boolean | null {
  const source = context.catalog.source(event.source_id ?? '');
  if (!source?.redaction_paths.length) return wouldRoute(context, endpoint, event);
  const request = ifDecryptable(() => decryptRequest(context.keyring, event.id, event.sealed));
  // A run quarantines what cannot be decrypted, which tells a person.
  if (!request) return true;
  const { attempt } = conditionTrier(source, request);
  const results = endpoint.content_filter.map((condition) => attempt(condition).met);
  return results.includes(false) ? false : results.includes(null) ? null : true;
}

export interface Passing {
  ids: string[];
  /** How many of them may yet be stopped, by a redacted value. */
  undecided: number;
}

/** Those of the `candidates`, a query for `(id, size)`, that pass the endpoint's filter. No payload leaves here. */
export async function passingEvents(
  context: Context<Services>,
  endpoint: CatalogEndpoint,
  candidates: Sql,
  report?: Report,
): Promise<Passing> {
  // A million rows cost far less as two texts.
  const [listed] = await context.db.$queryRaw<{ ids: string | null; sizes: string | null }[]>`
    SELECT string_agg(id::text, ',') AS ids, string_agg(size::text, ',') AS sizes FROM (${candidates} ORDER BY e.id) candidate`;
  const [ids = [], sizes = []] = [listed?.ids?.split(','), listed?.sizes?.split(',')];

  const passing: Passing = { ids: [], undecided: 0 };
  let examined = 0;
  await report?.(0, ids.length);
  const pages = chunksBySize([...ids.keys()], (index) => Number(sizes[index]));
  await pLimit(PAGES_AT_ONCE).map(pages, async (page) => {
    const values = [`{${page.map((index) => ids[index]).join(',')}}`];
    const { rows } = await context.hot.query<Candidate>({
      name: 'read-candidates',
      text: PAYLOADS,
      values,
    });
    for (const event of rows) {
      const result = passes(context, endpoint, event);
      if (result !== false) passing.ids.push(event.id);
      if (result === null) passing.undecided++;
    }
    await report?.((examined += page.length), ids.length);
  });
  return passing;
}

/** Lets `listDryRuns` see how far the work has come, from any process. */
export async function withProgress<Result>(
  { db, actor, clock }: Context,
  work: (report: Report) => Promise<Result>,
): Promise<Result> {
  const id = newId(clock.now());
  let reportedAt = -Infinity;
  try {
    return await work(async (examined, total) => {
      if (performance.now() - reportedAt < REPORT_MS) return;
      reportedAt = performance.now();
      const progress = { examined, total, seen_at: clock.now() };
      await db.dryRun.upsert({
        where: { id },
        create: { id, requested_by: actor.name, ...progress },
        update: progress,
      });
    });
  } finally {
    await db.dryRun.deleteMany({
      where: { OR: [{ id }, { seen_at: { lt: later(clock.now(), -SILENT_MS) } }] },
    });
  }
}

export const listDryRuns: UseCase<'listDryRuns'> = ({ db, actor, now }) =>
  acrossTenants(db).dryRun.findMany({
    where: { requested_by: actor.name, seen_at: { gte: later(now, -SILENT_MS) } },
    orderBy: { id: 'desc' },
  });
