import { toPublicId } from '@/lib/domain/ids';
import { acrossTenants } from '@/lib/server/access/actors/visible-to';
import { sha256 } from '@/lib/server/platform/crypto/digests';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { decryptRequest, ifDecryptable } from '@/lib/server/platform/crypto/private-bytes';
import { chunksBySize } from '@/lib/server/platform/runtime/chunks';
import type { Verifying } from './verify-records';

const PAGE = 2000;

function hasHash(
  keyring: Keyring,
  eventId: string,
  sealed: Uint8Array | null,
  hash?: Uint8Array | null,
): boolean {
  if (!sealed || !hash) return !sealed && !hash;
  const request = ifDecryptable(() => decryptRequest(keyring, eventId, sealed));
  return request !== null && sha256(request.body).equals(hash);
}

/** A payload is encrypted for its own event, so an inserted event cannot have one that opens. Gives how many were read. */
export async function verifyPayloads({ db, keyring, faults }: Verifying): Promise<number> {
  let read = 0;
  for (let after: string | undefined, more = true; more;) {
    const events = await acrossTenants(db).event.findMany({
      where: { id: { gt: after } },
      select: { id: true, payload_size: true, payload_sha256: true, genuine_sha256: true },
      orderBy: { id: 'asc' },
      take: PAGE,
    });
    for (const chunk of chunksBySize(events, ({ payload_size }) => payload_size)) {
      const hashes = new Map(chunk.map((event) => [event.id, event]));
      for (const payload of await acrossTenants(db).payload.findMany({
        where: { event_id: { in: [...hashes.keys()] } },
      })) {
        read++;
        const { event_id, sealed, genuine } = payload;
        const { payload_sha256, genuine_sha256 } = hashes.get(event_id) ?? {};
        if (
          hasHash(keyring, event_id, sealed, payload_sha256) &&
          hasHash(keyring, event_id, genuine, genuine_sha256)
        )
          continue;
        const problem =
          'its payload is not the one that was stored for it: that was changed, or the event was inserted';
        faults.add('changed', `event ${toPublicId('evt', payload.event_id)}`, problem);
      }
    }
    [after, more] = [events.at(-1)?.id, events.length === PAGE];
  }
  return read;
}
