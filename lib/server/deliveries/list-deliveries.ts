import type { UseCase } from '@/lib/server/access/use-case';
import { joinSql, noSql, sql } from '@/lib/server/platform/database';
import { idCursor, toIdPage } from '@/lib/server/platform/paging';
import { boundedQuery } from './bounded-query';
import { type DeliveryRow, deliveryRows, deliveryView } from './delivery-rows';
import { filterCondition, type ScopedFilter, scopeFilter } from './filter-sql';

const MAX_BRANCHES = 48;

/** Splits a filter into parts with one state and one endpoint or tenant, each of which an index gives in order. */
function branchesOf(filter: ScopedFilter): ScopedFilter[] {
  const fields = ['status', filter.endpoint_id ? 'endpoint_id' : 'tenant'] as const;
  return fields.reduce(
    (branches, field) => {
      const values = [...new Set(filter[field])];
      if (values.length < 2 || branches.length * values.length > MAX_BRANCHES) return branches;
      return branches.flatMap((branch) => values.map((value) => ({ ...branch, [field]: [value] })));
    },
    [filter],
  );
}

export const listDeliveries: UseCase<'listDeliveries'> = async (context, { limit, cursor, ...filter }) => {
  const before = idCursor({ limit, cursor });
  const page = sql`ORDER BY id DESC LIMIT ${limit + 1}`;
  const branches = branchesOf(scopeFilter(context, filter)).map(
    (branch) =>
      sql`(SELECT * FROM deliveries d WHERE ${filterCondition(branch)} ${before ? sql`AND d.id < ${before}::uuid` : noSql} ${page})`,
  );
  const rows = await boundedQuery<DeliveryRow>(
    context.db,
    deliveryRows(sql`SELECT * FROM (${joinSql(branches, ' UNION ALL ')}) merged ${page}`),
  );
  return toIdPage(rows.map(deliveryView), { limit });
};
