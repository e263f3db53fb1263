import type pg from 'pg';

export const OLDEST_POSTGRES = 15;

/** Refuses a server or database on which Reprise would fail later and less clearly. */
export async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
            current_setting('server_encoding') AS encoding`,
  );
  for (const { major, encoding } of rows) {
    if (major < OLDEST_POSTGRES) {
      throw new Error(`Reprise needs PostgreSQL ${OLDEST_POSTGRES} or later, and this server is ${major}.`);
    }
    if (encoding !== 'UTF8') {
      throw new Error(
        `The database's encoding is ${encoding}, and Reprise needs UTF8. Make one with: CREATE DATABASE reprise ENCODING 'UTF8' TEMPLATE template0`,
      );
    }
  }
}
