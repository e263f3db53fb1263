import type { Queries, Sql } from '@/lib/server/platform/database/database';

export interface Step {
  'Actual Rows': number;
  'Actual Loops': number;
  'Rows Removed by Filter'?: number;
  'CTE Name'?: string;
  'Relation Name'?: string;
  'Index Cond'?: string;
  Plans?: Step[];
}

const withParts = (step: Step): Step[] => [step, ...(step.Plans ?? []).flatMap(withParts)];

/** Every step in the rows of an `EXPLAIN (ANALYZE, FORMAT JSON)`. */
export const stepsOf = (rows: any) => withParts(rows[0]['QUERY PLAN'][0].Plan);

export const rowsRead = (step: Step) =>
  (step['Actual Rows'] + (step['Rows Removed by Filter'] ?? 0)) * step['Actual Loops'];

/** What the busiest step of a query read. */
export async function mostRowsRead(db: Queries, query: Sql) {
  return Math.max(...stepsOf(await db.$queryRaw`EXPLAIN (ANALYZE, FORMAT JSON) ${query}`).map(rowsRead));
}
