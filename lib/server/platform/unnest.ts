/** Column name → PostgreSQL type. One such list gives a statement its `unnest` and its parameters. */
type Columns = Record<string, string>;

type Scalar = string | number | boolean | Date | null;

/** `unnest($2::uuid[], …) WITH ORDINALITY AS row(id, …, ordinality)`, numbering parameters from `first`. */
export function unnestOf(columns: Columns, first: number): string {
  const parameters = Object.values(columns).map((type, index) => `$${first + index}::${type}[]`);
  return `unnest(${parameters.join(', ')}) WITH ORDINALITY AS given(${Object.keys(columns).join(', ')}, ordinality)`;
}

const NEEDS_ESCAPE = /["\\]/;

function element(value: Scalar): string {
  if (value === null) return 'NULL';
  if (typeof value === 'string')
    return `"${NEEDS_ESCAPE.test(value) ? value.replace(/["\\]/g, '\\$&') : value}"`;
  return typeof value === 'object' ? value.toISOString() : String(value);
}

/** One array literal for each column. pg's own conversion handles any value, and costs several times as much. */
export function arrayParameters<Name extends string>(
  columns: Record<Name, string>,
  rows: readonly Record<NoInfer<Name>, Scalar>[],
): string[] {
  return (Object.keys(columns) as Name[]).map(
    (name) => `{${rows.map((row) => element(row[name])).join(',')}}`,
  );
}
