import type { Queries } from '@/lib/server/platform/database/database';
import type { Delivery } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import {
  decryptContent,
  decryptRequest,
  type StoredRequest,
  Undecryptable,
} from '@/lib/server/platform/crypto/private-bytes';

export interface Bodies {
  request: StoredRequest;
  /** The frozen bytes; the request's where no transform made others. */
  sent: StoredRequest;
  isTransformed: boolean;
}

/** Whether the delivery's last attempt came before its event's genuine copy took the imported one's place. */
async function lastSentImported(db: Queries, id: string): Promise<boolean> {
  const [last] = await db.$queryRaw<{ is_imported: boolean }[]>`
    SELECT body_sha256 = (SELECT payload_sha256 FROM events WHERE id = event_of(${id}::uuid)) AS is_imported
    FROM attempts WHERE delivery_id = ${id}::uuid ORDER BY attempt_no DESC LIMIT 1`;
  return last?.is_imported ?? false;
}

/** By delivery id. One whose payload has been purged is left out. The caller audits whatever it shows of them. */
export async function loadBodies(
  db: Queries,
  keyring: Keyring,
  deliveries: readonly Pick<Delivery, 'id' | 'event_id' | 'transform_version'>[],
  { skipUndecryptable = false } = {},
): Promise<Map<string, Bodies>> {
  const payloads = await db.payload.findMany({
    where: { event_id: { in: deliveries.map(({ event_id }) => event_id) } },
  });
  const frozen = await db.deliveryContent.findMany({
    where: { delivery_id: { in: deliveries.map(({ id }) => id) }, kind: 'body' },
  });
  const bodies = new Map<string, Bodies>();
  for (const { id, event_id, transform_version } of deliveries) {
    const payload = payloads.find((row) => row.event_id === event_id);
    if (!payload) continue;
    try {
      const request = decryptRequest(keyring, event_id, payload.genuine ?? payload.sealed);
      const output = frozen.find(({ delivery_id, part }) => delivery_id === id && part === transform_version);
      const plain =
        payload.genuine && (await lastSentImported(db, id))
          ? decryptRequest(keyring, event_id, payload.sealed)
          : request;
      bodies.set(id, {
        request,
        sent: output
          ? { ...request, headers: {}, body: decryptContent(keyring, event_id, 'body', output.sealed) }
          : plain,
        isTransformed: output !== undefined,
      });
    } catch (error) {
      if (!(skipUndecryptable && error instanceof Undecryptable)) throw error;
    }
  }
  return bodies;
}
