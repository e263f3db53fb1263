import type { UseCase } from '@/lib/server/access/use-case';
import { sql } from '@/lib/server/platform/database';
import { idCursor, toIdPage } from '@/lib/server/platform/paging';
import { boundedQuery } from './bounded-query';
import { type DeliveryRow, deliveryRows, deliveryView } from './delivery-rows';
import { scopeFilter } from './filter-sql';
import { newestIds } from './newest-ids';

export const listDeliveries: UseCase<'listDeliveries'> = async (context, { limit, cursor, ...filter }) => {
  const ids = newestIds(scopeFilter(context, filter), limit + 1, idCursor({ limit, cursor }));
  const rows = await boundedQuery<DeliveryRow>(
    context.db,
    deliveryRows(sql`SELECT * FROM deliveries WHERE id = ANY(ARRAY(${ids}))`),
  );
  return toIdPage(rows.map(deliveryView), { limit });
};
