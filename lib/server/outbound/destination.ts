import { hmacSettings } from '@/lib/contracts/signing';
import { maskUrl } from '@/lib/domain/endpoint';
import { createSigner, type HeaderMap, type Signer } from '@/lib/schemes';
import type { Endpoint } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/keyring';
import { type StoredSecrets, withSecrets } from '@/lib/server/platform/secrets';

/** Where and how an endpoint's requests go, decrypted. */
export interface Destination {
  tenant: string;
  url: URL;
  headers: HeaderMap;
  timeoutMs: number;
  signingAt: (now: Date) => { signer: Signer; secrets: string[] };
}

export interface StoredUrl {
  masked: string;
  sealed: Uint8Array<ArrayBuffer>;
}

export function sealUrl(keyring: Keyring, url: string): StoredUrl {
  return { masked: maskUrl(url), sealed: keyring.seal(url, 'url') };
}

export function openUrl(keyring: Keyring, { sealed }: StoredUrl): string {
  return keyring.openText(sealed, 'url');
}

export function sealHeaders(
  keyring: Keyring,
  endpointId: string,
  headers: HeaderMap,
): Pick<Endpoint, 'sealed_headers' | 'header_names'> {
  const header_names = Object.keys(headers);
  const sealed_headers =
    header_names.length > 0 ? keyring.seal(JSON.stringify(headers), `headers:${endpointId}`) : null;
  return { sealed_headers, header_names };
}

export type DestinationColumns = StoredSecrets &
  Pick<Endpoint, 'tenant' | 'scheme' | 'sealed_headers' | 'timeout_ms'> & { hmac: unknown; url: StoredUrl };

export function destinationOf(keyring: Keyring, endpoint: DestinationColumns): Destination {
  const { id, tenant, scheme, sealed_headers } = endpoint;
  const hmac = hmacSettings.nullable().parse(endpoint.hmac);
  return {
    tenant,
    url: new URL(openUrl(keyring, endpoint.url)),
    headers: sealed_headers
      ? (JSON.parse(keyring.openText(sealed_headers, `headers:${id}`)) as HeaderMap)
      : {},
    timeoutMs: endpoint.timeout_ms,
    signingAt: withSecrets(keyring, endpoint, (secrets) => ({
      secrets,
      signer: createSigner({ scheme, secrets, hmac }),
    })),
  };
}
