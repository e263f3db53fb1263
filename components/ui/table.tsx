import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from './link';
import { Skeleton } from './skeleton';

const SHOWN_FROM = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden', xl: 'max-xl:hidden' };

export interface Column<Row> {
  /** Text, which also tells the columns apart. */
  name: string;
  /** Shown in place of the name. */
  header?: ReactNode;
  cell: (row: Row) => ReactNode;
  /** A second line on a phone, for what the columns left out would say. */
  below?: (row: Row) => ReactNode;
  /** A width such as `w-32`. Columns without one share what is left. */
  width?: string;
  /** Narrower screens leave the column out. */
  from?: keyof typeof SHOWN_FROM;
  align?: 'right';
  /** Lets long text take more lines, where it would otherwise be cut. */
  wrap?: boolean;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** Undefined shows skeleton rows. */
  rows: readonly Row[] | undefined;
  rowKey: (row: Row) => string | number;
  /** Shown in place of no rows. */
  empty?: ReactNode;
  footer?: ReactNode;
}

function cellClass({ from, align }: Pick<Column<never>, 'from' | 'align'>): string {
  return clsx(
    'px-2 sm:first:pl-3 sm:last:pr-3',
    from && SHOWN_FROM[from],
    align === 'right' ? 'text-right' : 'text-left',
  );
}

function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }): ReactNode {
  return (
    <>
      {column.cell(row)}
      {column.below && (
        <div className="line-clamp-2 text-xs wrap-anywhere whitespace-normal text-muted sm:hidden">
          {column.below(row)}
        </div>
      )}
    </>
  );
}

export function Table<Row>({ label, columns, rows, rowKey, empty, footer }: TableProps<Row>): ReactNode {
  if (rows?.length === 0 && empty) return <div className="rounded-lg border">{empty}</div>;
  const line = (key: string | number, content: (column: Column<Row>) => ReactNode): ReactNode => (
    <tr key={key} className="relative h-9 border-t has-data-row-link:hover:bg-subtle">
      {columns.map((column) => (
        <td
          key={column.name}
          className={clsx(
            cellClass(column),
            column.wrap ? 'py-1.5 wrap-anywhere' : 'truncate',
            column.below && 'max-sm:py-1.5',
          )}
        >
          {content(column)}
        </td>
      ))}
    </tr>
  );
  return (
    <div className="overflow-hidden rounded-lg border">
      <table aria-label={label} aria-busy={!rows} className="w-full table-fixed">
        <thead className="bg-canvas text-xs text-muted">
          <tr className="h-8">
            {columns.map((column) => (
              <th
                key={column.name}
                scope="col"
                className={clsx(cellClass(column), 'truncate font-medium', column.width)}
              >
                {column.header ?? column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows
            ? rows.map((row) => line(rowKey(row), (column) => <Cell column={column} row={row} />))
            : Array.from({ length: 6 }, (_, index) => line(index, () => <Skeleton />))}
        </tbody>
      </table>
      {footer}
    </div>
  );
}

/** Makes its whole row a link. Other controls in that row need `relative` to stay above it. */
export function RowLink({
  href,
  className,
  children,
}: {
  href: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      href={href}
      data-row-link
      className={clsx(
        'max-w-full align-top font-medium before:absolute before:inset-0',
        '[td.truncate>&]:inline-block [td.truncate>&]:truncate',
        className,
      )}
    >
      {children}
    </Link>
  );
}
