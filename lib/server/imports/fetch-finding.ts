import { MAX_BODY_BYTES } from '@/lib/domain/delivery';
import { firstIdAt } from '@/lib/domain/ids';
import { found } from '@/lib/domain/refusal';
import { createSigner } from '@/lib/schemes';
import { type Arrival, prepareArrival } from '@/lib/server/intake/arrival';
import { originOf, sourcePath } from '@/lib/server/intake/receive-webhook';
import { storeArrival } from '@/lib/server/intake/store-arrival';
import type { Finding } from '@/lib/server/platform/generated/client';
import { currentSecret } from '@/lib/server/platform/secrets';
import type { Reconstruction } from './history';
import { heldOf } from './match-ours';
import type { Step, Work } from './step';

function arrivalOf(
  { services, source: { id } }: Work,
  finding: Finding,
  { headers, body }: Reconstruction,
): Arrival {
  const { catalog, keyring, config, clock } = services;
  const now = clock.now();
  const source = found(catalog.source(id), 'source');
  const target = sourcePath(id);
  const url = config.publicUrl + target;
  // A large body is read only when it is signed. This signature serves that alone, and is not stored.
  const signer = createSigner({ scheme: source.scheme, secrets: [currentSecret(keyring, source)] });
  const signed = signer.sign({ id, type: finding.type, url, contentType: null, body, original: null }, now);
  const { envelope, field } = source
    .readerAt(now)
    .inspect({ method: 'POST', url, headers: { ...signed.headers, ...headers }, body }, now);
  return prepareArrival(services, {
    origin: originOf(source),
    request: { method: 'POST', target, headers, body },
    envelope: { ...envelope, occurred_at: envelope.occurred_at ?? finding.sent_at },
    field,
    signature_result: 'fetched',
    now,
  });
}

function settled(
  { comparison_id, provider_id }: Finding,
  result: Partial<Pick<Finding, 'state' | 'event_id'>>,
): Step {
  const where = { comparison_id, provider_id };
  return { save: (tx) => tx.finding.updateMany({ where, data: { ...result, is_due: false } }) };
}

async function fetchPayload({ services, history }: Work, finding: Finding): Promise<Reconstruction | null> {
  await services.catalog.refresh();
  const payload = await history.fetch(finding.fetch_id);
  return payload && payload.body.length <= MAX_BODY_BYTES ? payload : null;
}

/** For a source with its own `id_path`: one whose key we hold has arrived, under another delivery id. */
export async function checkKey(work: Work, finding: Finding): Promise<Step> {
  const payload = await fetchPayload(work, finding);
  if (!payload) return settled(finding, { state: 'unavailable' });
  const { event_key, key_scope } = arrivalOf(work, finding, payload).event;
  if ((await work.services.db.event.count({ where: { event_key, key_scope } })) === 0)
    return settled(finding, {});
  const { comparison_id, provider_id } = finding;
  return { save: (tx) => tx.finding.deleteMany({ where: { comparison_id, provider_id } }) };
}

export async function importFinding(work: Work, finding: Finding): Promise<Step> {
  const { services, source, comparison } = work;
  const held = (await heldOf(services.db, source.id, [finding.provider_id])).get(finding.provider_id);
  if (held?.state === 'arrived') {
    // This import may have stored it just before a crash or a cancellation.
    const since = { equals: held.event_id, gte: firstIdAt(comparison.created_at) };
    const isImported =
      (await services.db.event.count({ where: { id: since, signature_result: 'fetched' } })) > 0;
    return settled(finding, { ...held, state: isImported ? 'imported' : 'arrived' });
  }
  const payload = await fetchPayload(work, finding);
  if (!payload) return settled(finding, { state: 'unavailable' });
  const isWanted = { id: comparison.id, finished_at: null };
  if ((await services.db.comparison.count({ where: isWanted })) === 0) return settled(finding, {});
  const { id, duplicate } = await storeArrival<never>(services, () => arrivalOf(work, finding, payload));
  return settled(finding, { state: duplicate ? 'arrived' : 'imported', event_id: id });
}
