import { hashesIn, isAddress, searchedAs } from '@/lib/domain/delivery/searched-value';
import { Refusal } from '@/lib/domain/refusal';
import { hashedValue } from '@/lib/server/ledger/reading/filter-sql';
import type { Match } from '@/lib/contracts/explorer';
import { ticket } from '@/lib/contracts/fields';
import { indexedKey, indexedLabel } from '@/lib/domain/delivery/indexed-text';
import { type IdPrefix, toPublicId, toUuid } from '@/lib/domain/ids';
import { may } from '@/lib/server/access/actors/actor';
import { tenantCondition } from '@/lib/server/access/actors/tenancy';
import { acrossTenants, visibleTo } from '@/lib/server/access/actors/visible-to';
import { envelopeMask, isMasked, OF_EVENT, shown } from '@/lib/server/access/payloads/masked-fields';
import type { Context, UseCase } from '@/lib/server/access/use-case';
import { eventIdsByProviderId } from '@/lib/server/insight/events/list-events';
import { isAbout } from '@/lib/server/ledger/reading/entity-keys';
import { sql } from '@/lib/server/platform/database/database';

const MAX_OF_A_KIND = 20;
const OUR_ID = /^(?:([a-z]+)_)?([0-9a-f]{32})$/;

/** As it is copied from JSON, code or an email's header. */
const unquoted = (text: string): string =>
  text.replace(/^(["'`])(.+)\1,?$/, '$2').replace(/^[^<]*<([^\s<>@]+@[^\s<>@]+)>$/, '$1');

type Finder = (context: Context, id: string) => Promise<Omit<Match, 'id'> | null>;

/** Each finds only what the actor could also list. */
const FINDERS = {
  async dlv({ db, actor }, id) {
    const row = await visibleTo(actor, db).delivery.findFirst({ where: { id } });
    return row && { kind: 'delivery', label: (await envelopeMask(db))({ ...row, id: row.event_id }).type };
  },
  async evt({ db, actor }, id) {
    const row = await visibleTo(actor, db).event.findFirst({ where: { id } });
    return row && { kind: 'event', label: (await envelopeMask(db))(row).type };
  },
  async ep({ db, actor }, id) {
    const row = await visibleTo(actor, db).endpoint.findFirst({
      where: { id, purpose: { not: 'listener' } },
    });
    return row && { kind: 'endpoint', label: row.name };
  },
  async src({ db, actor }, id) {
    const row = await visibleTo(actor, db).source.findFirst({ where: { id } });
    return row && { kind: 'source', label: row.name };
  },
  async sel({ db, actor }, id) {
    const row = await visibleTo(actor, db).selection.findUnique({ where: { id } });
    return row && { kind: 'selection', label: row.incident };
  },
  async run({ db, actor }, id) {
    const row = await visibleTo(actor, db).selection.findFirst({ where: { run: { id } } });
    return row && { kind: 'run', label: row.incident };
  },
  async dl({ db, actor }, id) {
    const row = await visibleTo(actor, db).deadLetter.findFirst({ where: { id } });
    return (
      row && { kind: 'dead_letter', label: row.failure_class, about: toPublicId('dlv', row.delivery_id) }
    );
  },
  async qua({ db, actor }, id) {
    const row = await visibleTo(actor, db).quarantineEntry.findFirst({ where: { id } });
    if (!row) return null;
    const about = row.delivery_id ? toPublicId('dlv', row.delivery_id) : toPublicId('evt', row.event_id);
    return { kind: 'quarantine_entry', label: row.reason, about };
  },
  async mem({ db, actor }, id) {
    const row = may(actor, 'members.manage')
      ? await visibleTo(actor, db).member.findUnique({ where: { id } })
      : null;
    return row && { kind: 'member', label: row.email };
  },
  async key({ db, actor }, id) {
    const where = { keys: { some: { id } } };
    const own = await acrossTenants(db).member.findFirst({ where: { ...where, email: actor.name } });
    const row =
      own ?? (may(actor, 'members.manage') ? await visibleTo(actor, db).member.findFirst({ where }) : null);
    return row && { kind: 'key', label: row.email };
  },
} satisfies Partial<Record<IdPrefix, Finder>>;

/** Also takes the digits alone, or as the UUID that the database shows. */
async function byOurId(context: Context, text: string): Promise<Match[]> {
  const [, given, digits] = OUR_ID.exec(text.toLowerCase().replaceAll('-', '')) ?? [];
  if (!digits) return [];
  const finders = Object.entries<Finder>(FINDERS).filter(([prefix]) => prefix === (given ?? prefix));
  const matches: Match[] = [];
  for (const [prefix, find] of finders) {
    const match = await find(context, toUuid(digits));
    if (match) matches.push({ ...match, id: `${prefix}_${digits}` });
  }
  return matches;
}

/** The newest event that is about the entity. */
async function findEntity({ db, actor }: Context, text: string): Promise<{ key: string; id: string } | null> {
  for (const key of searchedAs(text).toReversed().map(indexedKey)) {
    const [event] = await db.$queryRaw<{ id: string }[]>`
      SELECT id FROM events e WHERE ${isAbout(key)} AND NOT ${isMasked('entity_key', OF_EVENT)} AND ${tenantCondition(actor, sql`tenant`)}
      ORDER BY entity_key DESC, id DESC LIMIT 1`;
    if (event) return { key, id: event.id };
  }
  return null;
}

async function byOutsideKey(context: Context, text: string): Promise<Match[]> {
  const { db, actor } = context;
  const events = await db.$queryRaw<{ id: string; type: string }[]>`
    SELECT id, ${shown('type', sql`type`, OF_EVENT)} AS type FROM events e
    WHERE ${tenantCondition(actor, sql`tenant`)} AND (
      (event_key = ${indexedKey(text)} AND NOT ${isMasked('event_key', OF_EVENT)})
      OR (id = ANY(${await eventIdsByProviderId(db, text)}::uuid[]) AND NOT ${isMasked('provider_delivery_id', OF_EVENT)})
    )
    LIMIT ${MAX_OF_A_KIND}`;
  const entity = await findEntity(context, text);
  return [
    ...events.map(({ id, type }): Match => ({ kind: 'event', id: toPublicId('evt', id), label: type })),
    ...(entity
      ? [{ kind: 'entity', id: entity.key, label: entity.key, about: toPublicId('evt', entity.id) } as const]
      : []),
  ];
}

/** Tries every field that a source declares, and for `email:…` that field too. */
async function bySearchField({ db, actor, keyring }: Context, text: string): Promise<Match[]> {
  const declared = await db.$queryRaw<{ field: string }[]>`
    SELECT DISTINCT jsonb_object_keys(search_fields) AS field FROM sources
    WHERE ${tenantCondition(actor, sql`tenant`)} ORDER BY 1`;
  const [, named, rest] = /^(\w+):\s*(\S.*)$/s.exec(text) ?? [];
  const tries = [
    ...(named && rest ? [{ field: named.toLowerCase(), value: unquoted(rest) }] : []),
    ...declared.map(({ field }) => ({ field, value: text.replace(/^mailto:/i, '') })),
  ].map((one) => ({ ...one, id: hashedValue(keyring, one) ?? '' }));
  const hashes = tries.flatMap(({ id }) => hashesIn(id));
  const rows = await db.$queryRaw<{ hash: string }[]>`
    SELECT tried.hash FROM unnest(${hashes}::text[]) AS tried(hash) CROSS JOIN LATERAL (
      SELECT FROM search_hashes h JOIN events e ON e.id = h.event_id
      WHERE h.hash = decode(tried.hash, 'hex') AND ${tenantCondition(actor, sql`e.tenant`)} LIMIT 1
    ) found`;
  return tries
    .filter(({ id }) => rows.some(({ hash }) => id.includes(hash)))
    .map(({ id, field, value }) => ({ kind: 'search_value', id, field, label: value }));
}

async function byName({ db, actor }: Context, text: string, partial: boolean): Promise<Match[]> {
  const visible = visibleTo(actor, db);
  const literal = indexedLabel(text).replace(/[\\%_]/g, '\\$&');
  const named = { name: { equals: literal, mode: 'insensitive' } } as const;
  const first = { orderBy: { name: 'asc' }, take: MAX_OF_A_KIND } as const;
  const reference = ticket.safeParse(text).data;
  const incidents = reference
    ? await visible.incident.findMany({ where: { ticket: reference }, take: 1 })
    : [];
  const similar = { name: { contains: literal, mode: 'insensitive' }, deleted_at: null } as const;
  const endpoints = await visible.endpoint.findMany({
    where: { purpose: { not: 'listener' }, OR: partial && text ? [named, similar] : [named] },
    ...first,
  });
  const sources = await visible.source.findMany({ where: named, ...first });
  return [
    ...incidents.map((row): Match => ({ kind: 'incident', id: row.ticket, label: row.ticket })),
    ...endpoints.map(({ id, name, tenant }): Match => ({
      kind: 'endpoint',
      id: toPublicId('ep', id),
      label: name,
      tenant,
    })),
    ...sources.map(({ id, name, tenant }): Match => ({
      kind: 'source',
      id: toPublicId('src', id),
      label: name,
      tenant,
    })),
  ];
}

/** A provider's id may look like one of ours, so every reading is tried. */
export const lookUpPrivately: UseCase<'lookUpPrivately'> = async (context, { q, partial_names }) => {
  const text = unquoted(q.trim());
  const finders = [byOurId, byOutsideKey, bySearchField, byName];
  return (await Promise.all(finders.map((find) => find(context, text, partial_names)))).flat();
};

export const lookUp: UseCase<'lookUp'> = (context, { q }) =>
  lookUpPrivately(context, { q, partial_names: false });

/** A value becomes its hash, and an entity key that is an address becomes an event that has it. */
export const concealFilter: UseCase<'concealFilter'> = async (context, { filter }) => {
  const concealed = { ...filter, value: hashedValue(context.keyring, filter) };
  if (!filter.entity_key || !isAddress(filter.entity_key)) return concealed;
  const entity = await findEntity(context, filter.entity_key);
  if (!entity) throw new Refusal('not_found', 'No event that you can see has this entity key.');
  return { ...concealed, entity_key: undefined, entity_of: entity.id };
};
