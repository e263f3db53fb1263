/** The part of `pg` that the kit uses, so that any pool of the same shape will do. */
export interface Queryable {
  query(text: string, values?: unknown[]): Promise<{ command: string; rows: Record<string, unknown>[] }>;
}

export interface Connection extends Queryable {
  release(broken?: boolean): void;
  on?(event: 'error', listener: () => void): unknown;
  off?(event: 'error', listener: () => void): unknown;
}

export interface Pool<Db extends Connection = Connection> extends Queryable {
  connect(): Promise<Db>;
}

export async function inTransaction<Db extends Connection, Result>(
  pool: Pool<Db>,
  work: (db: Db) => Promise<Result>,
): Promise<Result> {
  const db = await pool.connect();
  let broken = false;
  const markBroken = (): void => {
    broken = true;
  };
  // With no listener, a connection that is lost between two queries would end the process.
  db.on?.('error', markBroken);
  try {
    await db.query('BEGIN');
    const result = await work(db);
    // After a failed statement, PostgreSQL answers COMMIT by rolling back, and raises no error.
    if ((await db.query('COMMIT')).command === 'ROLLBACK') {
      throw new Error('The handler caught the error of a failed statement, so nothing was committed.');
    }
    return result;
  } catch (error) {
    await db.query('ROLLBACK').catch(markBroken);
    throw error;
  } finally {
    db.off?.('error', markBroken);
    db.release(broken);
  }
}
