import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { takersOf } from '@/lib/domain/delivery/routing';
import { toPublicId } from '@/lib/domain/ids';
import type { Actor } from '@/lib/server/access/actors/actor';
import { authenticateKey, type KeyHolder } from '@/lib/server/access/actors/authenticate';
import { coalesce } from '@/lib/server/platform/runtime/coalesce';
import { KeyNotLoaded } from '@/lib/server/platform/crypto/keyring';
import type { Platform } from '@/lib/server/platform/platform';
import {
  type CatalogEndpoint,
  catalogEndpoint,
  type CatalogSource,
  catalogSource,
  ENDPOINT_PARTS,
} from './entries';
import { unreadableEndpoint, unreadableSource } from './unreadable';

/** What a decision was based on: the catalog as of `version`, for a tenant and perhaps a publisher's key and member. */
export interface Basis {
  version: number;
  subjects: readonly string[];
}

interface News {
  version: number;
  changes: Record<string, number> | null;
  has_sources: boolean;
  has_endpoints: boolean;
  opened: string[];
}

const NEWS = `
  SELECT version, (SELECT json_object_agg(subject, revision) FROM configuration_changes WHERE revision > $1) AS changes,
         EXISTS (SELECT FROM sources WHERE revision > $1) AS has_sources,
         EXISTS (SELECT FROM endpoints WHERE revision > $1) AS has_endpoints,
         ARRAY(SELECT name FROM tenants WHERE allow_private_networks) AS opened
  FROM configuration WHERE id AND version <> $1`;

export function subjectsOf({ keyId, memberId }: Actor): string[] {
  return [keyId, memberId].filter((id) => id !== null);
}

/** Tenants' names hold no comma, so these cannot collide. */
const audienceKey = (tenant: string, sourceId: string | null): string => `${tenant},${sourceId ?? ''}`;

const listenersKey = (tenant: string, sourceId: string): string => `${tenant},${sourceId},listeners`;

/** What a URL may call it. */
const namesOf = (source?: Pick<CatalogSource, 'id' | 'slug' | 'former_slugs'>): string[] =>
  source ? [toPublicId('src', source.id), ...(source.slug ? [source.slug, ...source.former_slugs] : [])] : [];

function audiencesOf({ tenant, source_ids, purpose }: CatalogEndpoint): string[] {
  if (purpose === 'alerts') return [];
  if (purpose === 'listener') return source_ids.map((id) => listenersKey(tenant, id));
  return source_ids.length > 0
    ? source_ids.map((id) => audienceKey(tenant, id))
    : [audienceKey(tenant, null)];
}

/**
 * This process's copy of the sources, endpoints and publishing keys, as of `version`. The statement that stores
 * events checks what has changed since, so a stale copy costs a retry, and never a missed endpoint or a revoked key's
 * event. Only the tenant whom a change concerns pays for that retry.
 */
export class Catalog extends EventEmitter<{ endpoint: [CatalogEndpoint] }> {
  version = 0;
  private readonly sources = new Map<string, CatalogSource>();
  private readonly sourceIds = new Map<string, string>();
  private readonly endpoints = new Map<string, CatalogEndpoint>();
  private readonly audiences = new Map<string, CatalogEndpoint[]>();
  private readonly takersByType = new LRUCache<string, readonly CatalogEndpoint[]>({
    max: 10_000,
    maxSize: 1_000_000,
    sizeCalculation: ({ length }) => length + 1,
  });
  private readonly keys = new Map<string, KeyHolder & Basis>();
  private readonly changedAt = new Map<string, number>();
  private opened = new Set<string>();

  constructor(private readonly platform: Platform) {
    super();
  }

  /** Resolves with a copy that has every change committed before the call. */
  readonly refresh = coalesce(() => this.load());

  source(idOrSlug: string): CatalogSource | undefined {
    return this.sources.get(this.sourceIds.get(idOrSlug) ?? idOrSlug);
  }

  /** Deleted endpoints too, since their pending deliveries are still to be dropped. */
  endpoint(id: string): CatalogEndpoint | undefined {
    return this.endpoints.get(id);
  }

  /** The endpoints that take a source's events, or with no source, the tenant's published events. */
  audience(tenant: string, sourceId: string | null): readonly CatalogEndpoint[] {
    return this.audiences.get(audienceKey(tenant, sourceId)) ?? [];
  }

  /** Those of that audience that take a type. They are remembered, so an event costs the same however many do not. */
  takers(tenant: string, sourceId: string | null, type: string): readonly CatalogEndpoint[] {
    const key = `${audienceKey(tenant, sourceId)},${type}`;
    let takers = this.takersByType.get(key);
    if (!takers) this.takersByType.set(key, (takers = takersOf(this.audience(tenant, sourceId), type)));
    return takers;
  }

  listenersOf(tenant: string, sourceId: string): readonly CatalogEndpoint[] {
    return this.audiences.get(listenersKey(tenant, sourceId)) ?? [];
  }

  /** Whether an admin has opened private networks to the tenant. */
  isOpened(tenant: string): boolean {
    return this.opened.has(tenant);
  }

  async readIsOpened(tenant: string): Promise<boolean> {
    const text = 'SELECT FROM tenants WHERE name = $1 AND allow_private_networks';
    return (await this.platform.hot.query({ name: 'is-opened', text, values: [tenant] })).rowCount === 1;
  }

  /** Whether it still holds as of this copy's version. */
  upholds({ version, subjects }: Basis): boolean {
    return (
      version === this.version || subjects.every((subject) => (this.changedAt.get(subject) ?? 0) <= version)
    );
  }

  async keyHolder(token: string, now: Date): Promise<Actor> {
    const known = this.keys.get(token);
    if (known && now < known.expiresAt && this.upholds(known)) return known.actor;
    this.keys.delete(token);
    const { version } = this;
    const holder = await authenticateKey(this.platform, token);
    this.keys.set(token, { ...holder, version, subjects: subjectsOf(holder.actor) });
    return holder.actor;
  }

  private async load(): Promise<void> {
    const { db, hot, keyring, clock } = this.platform;
    const [news] = (await hot.query<News>({ name: 'catalog-news', text: NEWS, values: [this.version] })).rows;
    if (!news) return;
    this.opened = new Set(news.opened);
    const where = { revision: { gt: this.version } };
    const sources = news.has_sources ? await db.source.findMany({ where }) : [];
    const endpoints = news.has_endpoints
      ? await db.endpoint.findMany({ where, include: ENDPOINT_PARTS, orderBy: { id: 'asc' } })
      : [];

    // All of them first, as a slug may have moved from one to another.
    for (const { id } of sources)
      for (const name of namesOf(this.sources.get(id))) this.sourceIds.delete(name);
    for (const row of sources) {
      if (row.deleted_at) this.sources.delete(row.id);
      else {
        for (const name of namesOf(row)) this.sourceIds.set(name, row.id);
        const source = this.tryReading({ source_id: toPublicId('src', row.id) }, () => {
          const read = catalogSource(keyring, row);
          read.readerAt(clock.now());
          return read;
        });
        this.sources.set(row.id, source ?? unreadableSource(row));
      }
    }
    const changed = endpoints.map(
      (row) =>
        this.tryReading({ endpoint_id: toPublicId('ep', row.id) }, () => {
          const read = catalogEndpoint(keyring, row);
          read.destination.signingAt(clock.now());
          return read;
        }) ?? unreadableEndpoint(row),
    );
    for (const endpoint of changed) this.replace(endpoint);
    if (changed.length > 0) this.takersByType.clear();
    for (const [subject, revision] of Object.entries(news.changes ?? {}))
      this.changedAt.set(subject, revision);
    this.version = news.version;
    for (const endpoint of changed) this.emit('endpoint', endpoint);
  }

  /** One row that cannot be read must not keep the others out. A key that is on its way is worth waiting for. */
  private tryReading<Entry>(row: Record<string, string>, read: () => Entry): Entry | null {
    try {
      return read();
    } catch (err) {
      if (err instanceof KeyNotLoaded) throw err;
      this.platform.log.error(
        { ...row, err },
        'Stored settings cannot be read by this version, so their events wait',
      );
      return null;
    }
  }

  private replace(endpoint: CatalogEndpoint): void {
    const old = this.endpoints.get(endpoint.id);
    for (const key of old ? audiencesOf(old) : []) {
      this.audiences.set(key, this.audiences.get(key)?.filter((other) => other !== old) ?? []);
    }
    this.endpoints.set(endpoint.id, endpoint);
    if (endpoint.deleted_at) return;
    for (const key of audiencesOf(endpoint)) {
      const audience = this.audiences.get(key);
      if (audience) audience.push(endpoint);
      else this.audiences.set(key, [endpoint]);
    }
  }
}
