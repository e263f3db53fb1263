import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });

await pool.query(`
  CREATE TABLE events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    provider_delivery_id text NOT NULL UNIQUE,
    type text NOT NULL,
    body bytea NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE TABLE deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id bigint NOT NULL REFERENCES events,
    status text NOT NULL DEFAULT 'pending',
    attempts integer NOT NULL DEFAULT 0
  );
  CREATE TABLE attempts (
    delivery_id bigint NOT NULL REFERENCES deliveries,
    attempt_no integer NOT NULL,
    status_code integer,
    error text,
    duration_ms integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (delivery_id, attempt_no)
  )`);

export interface Delivery {
  id: string;
  event_id: string;
}

export interface Attempt {
  status_code: number | null;
  error: string | null;
  duration_ms: number;
}

/** Gives nothing for an event that is already stored. */
export async function storeEvent(key: string, type: string, body: Buffer): Promise<Delivery | undefined> {
  const { rows } = await pool.query({
    name: 'store',
    text: `WITH event AS (
             INSERT INTO events (provider_delivery_id, type, body) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING RETURNING id
           )
           INSERT INTO deliveries (event_id) SELECT id FROM event RETURNING id, event_id`,
    values: [key, type, body],
  });
  return rows[0];
}

export async function readBody({ event_id }: Delivery): Promise<Buffer> {
  const { rows } = await pool.query({
    name: 'read',
    text: 'SELECT body FROM events WHERE id = $1',
    values: [event_id],
  });
  return rows[0].body;
}

export async function logAttempt({ id }: Delivery, status: string, attempt: Attempt): Promise<void> {
  await pool.query({
    name: 'log',
    text: `WITH delivery AS (
             UPDATE deliveries SET status = $2, attempts = attempts + 1 WHERE id = $1 RETURNING id, attempts
           )
           INSERT INTO attempts (delivery_id, attempt_no, status_code, error, duration_ms)
           SELECT id, attempts, $3, $4, $5 FROM delivery`,
    values: [id, status, attempt.status_code, attempt.error, attempt.duration_ms],
  });
}

export async function countPending(): Promise<number> {
  const { rows } = await pool.query(`SELECT count(*)::integer FROM deliveries WHERE status = 'pending'`);
  return rows[0].count;
}
