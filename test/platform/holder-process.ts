// A stand-in for any Reprise process: holds the database open, and runs each line of input as SQL.
import { createInterface } from 'node:readline';
import pg from 'pg';
import { openEmbeddedPostgres } from '@/lib/server/platform/embedded';

const reply = (message: object) => console.log(JSON.stringify(message));
const failure = (error: unknown) => ({ error: (error as Error).message });

async function hold(dataDir: string) {
  const postgres = await openEmbeddedPostgres(dataDir);
  process.on('SIGINT', () => reply({ interrupted: true }));
  reply({ url: postgres.url });

  const pool = new pg.Pool({ connectionString: postgres.url }).on('error', () => undefined);
  for await (const sql of createInterface(process.stdin)) {
    reply(await pool.query(sql).then(({ rows }) => ({ rows }), failure));
  }
  await pool.end();
  await postgres.release();
}

hold(process.argv[2]!).catch((error: unknown) => {
  reply(failure(error));
  process.exitCode = 1;
});
