import canonicalize from 'canonicalize';
import { type ErasureReceipt, erasureReceipt, type ErasureTally } from '@/lib/contracts/erasure';
import { toPublicId } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import { publicKeys } from '@/lib/server/platform/crypto/signing-key';
import { searchHash } from '@/lib/server/platform/crypto/search-hashes';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { isSigned, signDocument } from '@/lib/server/compliance/seals/signed-document';
import type { Order } from './order';

/** A backup may be older than the key that signed a receipt. The search key is never renewed, so every backup has it. */
const macOf = (keyring: Keyring, content: object): string =>
  searchHash(keyring, ' receipt', canonicalize(content) ?? '').toString('hex');

export function receiptOf(
  keyring: Keyring,
  id: string,
  { entity_key, scan, ...request }: Order,
  tally: ErasureTally,
  now: Date,
): ErasureReceipt {
  const content = {
    document: 'reprise.erasure-receipt.v1' as const,
    id: toPublicId('era', id),
    ...request,
    ...tally,
    ...(scan && {
      left: request.include_elsewhere ? [] : scan.elsewhere,
      unreadable: scan.unreadable,
      read_event_ids: scan.erased_ids.map((erased) => toPublicId('evt', erased)),
    }),
    completed_at: now.toISOString(),
  };
  return signDocument(keyring, { ...content, mac: macOf(keyring, content) });
}

export function authenticReceipt(keyring: Keyring, given: unknown): ErasureReceipt {
  const { data: receipt } = erasureReceipt.safeParse(given);
  if (!receipt) throw new Refusal('invalid_request', "This is not an erasure's receipt.");
  const { key_id, signature, mac, ...content } = receipt;
  const hasKey = publicKeys(keyring).some((key) => key.key_id === key_id);
  if (hasKey ? isSigned(keyring, receipt) : mac === macOf(keyring, content)) return receipt;
  throw new Refusal(
    'invalid_request',
    `The receipt of ${receipt.id} was changed, or is another installation's: its signature does not fit.`,
  );
}
