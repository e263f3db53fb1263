export const BILLING_SCHEMA = `
  CREATE TABLE IF NOT EXISTS currencies (code text PRIMARY KEY);
  INSERT INTO currencies VALUES ('usd'), ('eur') ON CONFLICT DO NOTHING;

  CREATE TABLE IF NOT EXISTS invoices (
    id       text PRIMARY KEY,
    email    text NOT NULL,
    status   text NOT NULL,
    total    numeric NOT NULL,
    currency text NOT NULL REFERENCES currencies,
    version  numeric NOT NULL
  );

  -- Emails for a mailer to send, with the row's id as its idempotency key.
  CREATE TABLE IF NOT EXISTS outbox (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    invoice_id text NOT NULL,
    recipient  text NOT NULL
  )`;
