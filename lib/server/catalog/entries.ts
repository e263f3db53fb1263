import { contentFilter } from '@/lib/contracts/endpoints';
import { hmacSettings } from '@/lib/contracts/signing';
import { type EndpointStatus, endpointStatus } from '@/lib/domain/endpoint';
import type { ContentCondition } from '@/lib/domain/routing';
import { createSourceReader, type SourceReader } from '@/lib/schemes';
import { type Destination, destinationOf } from '@/lib/server/outbound/destination';
import { openCode } from '@/lib/server/outbound/transform-event';
import type { Endpoint, Prisma, Source } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/keyring';
import { withSecrets } from '@/lib/server/platform/secrets';
import { searchFields } from '@/lib/contracts/sources';

export interface CatalogSource extends Source {
  search_fields: Record<string, string>;
  readerAt: (now: Date) => SourceReader;
}

export function catalogSource(keyring: Keyring, source: Source): CatalogSource {
  const hmac = hmacSettings.nullable().parse(source.hmac);
  return {
    ...source,
    search_fields: searchFields.parse(source.search_fields),
    readerAt: withSecrets(keyring, source, (secrets) => createSourceReader({ ...source, hmac, secrets })),
  };
}

export interface CatalogEndpoint extends Omit<Endpoint, 'content_filter'> {
  status: EndpointStatus | 'deleted';
  content_filter: ContentCondition[];
  destination: Destination;
  /** The code of its latest transform. */
  transform: string | null;
}

export const ENDPOINT_PARTS = { url: true, transforms: { orderBy: { version: 'desc' }, take: 1 } } as const;

export function catalogEndpoint(
  keyring: Keyring,
  endpoint: Prisma.EndpointGetPayload<{ include: typeof ENDPOINT_PARTS }>,
): CatalogEndpoint {
  return {
    ...endpoint,
    status: endpoint.deleted_at ? 'deleted' : endpointStatus(endpoint),
    content_filter: contentFilter.parse(endpoint.content_filter),
    destination: destinationOf(keyring, endpoint),
    transform: openCode(keyring, endpoint.transforms[0]),
  };
}
