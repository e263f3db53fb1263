// A batch of rows travels as one array for each column, in PostgreSQL's binary form (`array_recv`). As text, which is all
// that pg makes of an array, every id and time would be written out here only to be parsed there.

/** Column name → PostgreSQL type. One such list gives a statement its `unnest` and its parameters. */
type Columns = Record<string, string>;

type Scalar = string | number | boolean | Date | Buffer | null;

interface Form {
  oid: number;
  /** Null where it depends on the value. */
  bytes: number | null;
  /** Gives where the value ends. */
  write: (to: Buffer, at: number, value: never) => number;
}

const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0);
const INFINITY = 2n ** 63n - 1n;

const microseconds = (time: Date | 'infinity'): bigint =>
  time === 'infinity' ? INFINITY : BigInt(time.getTime() - POSTGRES_EPOCH_MS) * 1000n;

/** A UTF-16 unit takes three bytes at most. */
const mostBytesOf = (value: string | Buffer | null): number => 3 * (value?.length ?? 0);

const hexDigit = (code: number): number => (code & 15) + 9 * (code >> 6);

/** Ids are most of what is sent, and every one has been made or checked by now. */
function writeUuid(to: Buffer, start: number, id: string): number {
  let at = start;
  for (let from = 0; from < id.length; from += id[from + 2] === '-' ? 3 : 2)
    to[at++] = 16 * hexDigit(id.charCodeAt(from)) + hexDigit(id.charCodeAt(from + 1));
  return at;
}

const INT: Form = { oid: 23, bytes: 4, write: (to, at, count: number) => to.writeInt32BE(count, at) };
const TEXT: Form = { oid: 25, bytes: null, write: (to, at, text: string) => at + to.write(text, at) };

/** Any other type is sent as text and cast. */
const FORMS: Partial<Record<string, Form>> = {
  text: TEXT,
  bytea: { oid: 17, bytes: null, write: (to, at, bytes: Buffer) => at + bytes.copy(to, at) },
  bool: { oid: 16, bytes: 1, write: (to, at, is: boolean) => to.writeUInt8(Number(is), at) },
  int: INT,
  bigint: { oid: 20, bytes: 8, write: (to, at, count: number) => to.writeBigInt64BE(BigInt(count), at) },
  timestamptz: {
    oid: 1184,
    bytes: 8,
    write: (to, at, time: Date) => to.writeBigInt64BE(microseconds(time), at),
  },
  uuid: { oid: 2950, bytes: 16, write: writeUuid },
};

/** `unnest($2::uuid[], …) WITH ORDINALITY AS row(id, …, ordinality)`, numbering parameters from `first`. */
export function unnestOf(columns: Columns, first: number): string {
  const parameters = Object.values(columns).map(
    (type, index) => `$${first + index}${type in FORMS ? '' : '::text[]'}::${type}[]`,
  );
  return `unnest(${parameters.join(', ')}) WITH ORDINALITY AS given(${Object.keys(columns).join(', ')}, ordinality)`;
}

/** `for…of` would allocate for each value here, since the arrays are of many kinds. */
function arrayOf(values: readonly Scalar[], { oid, bytes, write }: Form): Buffer {
  const room = values.reduce<number>(
    (sum, value) => sum + LENGTH_BYTES + (bytes ?? mostBytesOf(value as string | Buffer | null)),
    HEADER_BYTES,
  );
  const to = Buffer.allocUnsafe(room);
  // Dimensions, whether there may be nulls, the type, the length, and the first index.
  let at = [1, 1, oid, values.length, 1].reduce((next, word) => to.writeInt32BE(word, next), 0);
  let previousAt = 0;
  values.forEach((value, index) => {
    const start = at;
    if (value === null) at = to.writeInt32BE(NULL_LENGTH, at);
    // Most columns repeat one value down a batch.
    else if (index > 0 && value === values[index - 1])
      while (previousAt < start) to[at++] = to[previousAt++] ?? 0;
    else {
      at = write(to, start + LENGTH_BYTES, value as never);
      to.writeInt32BE(at - start - LENGTH_BYTES, start);
    }
    previousAt = start;
  });
  return to.subarray(0, at);
}

export const intArray = (values: readonly number[]): Buffer => arrayOf(values, INT);

export function arrayParameters<Name extends string>(
  columns: Record<Name, string>,
  rows: readonly Record<NoInfer<Name>, Scalar>[],
): Buffer[] {
  return (Object.keys(columns) as Name[]).map((name) =>
    arrayOf(
      rows.map((row) => row[name]),
      FORMS[columns[name]] ?? TEXT,
    ),
  );
}
