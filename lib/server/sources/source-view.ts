import { hmacSettings } from '@/lib/contracts/signing';
import { found } from '@/lib/domain/refusal';
import type { Actor } from '@/lib/server/access/actor';
import { tenantsOf } from '@/lib/server/access/tenancy';
import type { Context, OutputOf, UseCase } from '@/lib/server/access/use-case';
import { sourcePath } from '@/lib/server/intake/receive-webhook';
import type { Queries } from '@/lib/server/platform/database';
import type { Source, SourceRefusals } from '@/lib/server/platform/generated/client';
import { newestFirst, toIdPage } from '@/lib/server/platform/paging';

export const WITH_REFUSALS = { include: { refusals: true } } as const;

type FullSource = Source & { refusals: SourceRefusals[] };

export function sourceView({ config }: Context, source: FullSource): OutputOf<'getSource'> {
  return {
    ...source,
    url: config.publicUrl + sourcePath(source.id),
    hmac: hmacSettings.nullable().parse(source.hmac),
    refusals: source.refusals.map((kind) => ({
      ...kind,
      total: Number(kind.total),
      overflowed: Number(kind.overflowed),
    })),
  };
}

export async function findSource(db: Queries, actor: Actor, id: string): Promise<FullSource> {
  return found(
    await db.source.findFirst({ where: { id, deleted_at: null, ...tenantsOf(actor) }, ...WITH_REFUSALS }),
    'source',
  );
}

export const getSource: UseCase<'getSource'> = async (context, { id }) =>
  sourceView(context, await findSource(context.db, context.actor, id));

export const listSources: UseCase<'listSources'> = async (context, { tenant, ...paging }) => {
  const where = {
    deleted_at: null,
    ...tenantsOf(context.actor, tenant === undefined ? undefined : [tenant]),
  };
  const sources = await context.db.source.findMany({ ...newestFirst(paging, where), ...WITH_REFUSALS });
  return toIdPage(
    sources.map((source) => sourceView(context, source)),
    paging,
  );
};
