import { storedFindings } from '@/lib/contracts/selections';
import { eventIdOf, toPublicId } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import { contentOf } from '@/lib/schemes';
import { alreadyScoped } from '@/lib/server/access/actors/visible-to';
import { recordPayloadView } from '@/lib/server/access/payloads/record-payload-view';
import { redactorFor } from '@/lib/server/access/payloads/redactor-for';
import type { Context, UseCase } from '@/lib/server/access/use-case';
import { type Bodies, loadBodies } from '@/lib/server/ledger/reading/load-bodies';
import type { Services } from '@/lib/server/pipeline/services';
import { maskResult, maskSent } from '@/lib/server/pipeline/transform/masked-results';
import { decryptCode, runTransform } from '@/lib/server/pipeline/transform/transform-event';
import type { TransformResult } from '@/lib/server/pipeline/transform/types';
import type { Event } from '@/lib/server/platform/generated/client';
import { chunksBySize } from '@/lib/server/platform/runtime/chunks';
import { findSelection, type FullSelection } from './selection-view';

/** A larger selection is sampled evenly, and a slow transform is given only so long. */
const EXAMINED = { items: 10_000, ms: 8000 };
const DIFFS = { items: 5, bytes: 1024 * 1024 };

interface Comparison {
  delivery_id: string;
  event: Event;
  endpoint_id: string;
  bodies: Bodies;
  /** The version that it was sent with, and the code that a rebuild would run. */
  version: number | null;
  code: string | null | undefined;
  before: Buffer;
  after: TransformResult;
}

const isChanged = ({ before, after }: Comparison): boolean => after.ok && !after.body.equals(before);

/** What each item was sent as, beside what a rebuild would send. */
async function* compare(
  { db, keyring, sandbox }: Context<Services>,
  selection: FullSelection,
): AsyncGenerator<Comparison> {
  const versions = await alreadyScoped(db).transform.findMany({
    where: {
      OR: selection.endpoints.map(({ endpoint_id, transform_version }) => ({
        endpoint_id,
        version: transform_version,
      })),
    },
  });
  const codes = new Map(versions.map((version) => [version.endpoint_id, decryptCode(keyring, version)]));
  const sampled = Math.min(selection.count, EXAMINED.items);
  const positions = Array.from(
    { length: sampled },
    (_, index) => 1 + Math.floor((index * selection.count) / sampled),
  );
  const items = await db.$queryRaw<{ delivery_id: string; size: number }[]>`
    SELECT delivery_id, (SELECT payload_size FROM deliveries d JOIN events e ON e.id = d.event_id WHERE d.id = delivery_id) AS size
    FROM selection_items WHERE selection_id = ${selection.id}::uuid AND position = ANY(${positions}::int[]) ORDER BY position`;

  const deadline = performance.now() + EXAMINED.ms;
  for (const chunk of chunksBySize(items, ({ size }) => size)) {
    const ids = chunk.map(({ delivery_id }) => delivery_id);
    const deliveries = await alreadyScoped(db).delivery.findMany({
      where: { id: { in: ids } },
      orderBy: { id: 'asc' },
    });
    const events = await alreadyScoped(db).event.findMany({ where: { id: { in: ids.map(eventIdOf) } } });
    // One damaged payload must not keep the rest from being rebuilt. The run quarantines it.
    const bodies = await loadBodies(db, keyring, deliveries, { skipUndecryptable: true });
    for (const { id, event_id, endpoint_id, transform_version: version } of deliveries) {
      if (performance.now() > deadline) return;
      const [body, event, code] = [
        bodies.get(id),
        events.find((row) => row.id === event_id),
        codes.get(endpoint_id),
      ];
      if (!body || !event) continue;
      const raw = contentOf(body.request);
      const after: TransformResult = code
        ? await runTransform(sandbox, { owner: `preview:${endpoint_id}`, code, content: raw, event })
        : { ok: true, body: raw.bytes };
      const before = contentOf(body.sent).bytes;
      yield { delivery_id: id, event, endpoint_id, bodies: body, version, code, before, after };
    }
  }
}

/** Adds to a rebuild's findings how many bodies the latest transform would change. No payload leaves here. */
export async function measureTransformEffect(
  context: Context<Services>,
  selection: FullSelection,
): Promise<void> {
  const effect = { examined: 0, changed: 0, failed: 0 };
  for await (const comparison of compare(context, selection)) {
    effect.examined++;
    effect.changed += Number(isChanged(comparison));
    effect.failed += Number(!comparison.after.ok);
  }
  const transform_effect = { ...effect, exact: effect.examined === selection.count };
  await context.db.selection.update({
    where: { id: selection.id },
    data: { findings: { ...storedFindings.parse(selection.findings), transform_effect } },
  });
}

export const getSelectionDiff: UseCase<'getSelectionDiff', Services> = async (context, { id, reason }) => {
  const selection = await findSelection(context.db, context.actor, id);
  if (selection.kind !== 'rebuild')
    throw new Refusal('conflict', 'Only a rebuild changes bodies. This selection sends them as they were.');
  const sample: Comparison[] = [];
  for await (const comparison of compare(context, selection)) {
    const differs = isChanged(comparison) || !comparison.after.ok;
    if (differs && (sample.push(comparison) === DIFFS.items || comparison.before.length > DIFFS.bytes)) break;
  }
  const { tenants, incident } = selection;
  const details = { event_ids: sample.map(({ event }) => toPublicId('evt', event.id)) };
  await recordPayloadView(context, { target: toPublicId('sel', id), tenants, incident, reason, details });
  return Promise.all(
    sample.map(async ({ delivery_id, event, endpoint_id, bodies, version, code, after }) => {
      const redactor = await redactorFor(context.db, event, bodies.request);
      const subject = { endpoint_id, event, redactor };
      return {
        delivery_id,
        event_id: event.id,
        before: (await maskSent(context, subject, bodies, version)).text,
        ...(code
          ? await maskResult(context, subject, code, after)
          : { after: redactor.body.text, error: null }),
      };
    }),
  );
};
