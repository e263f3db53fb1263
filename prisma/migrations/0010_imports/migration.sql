CREATE TYPE comparison_status AS ENUM ('comparing', 'compared', 'importing', 'imported', 'failed', 'cancelled');
CREATE TYPE finding_state AS ENUM ('missing', 'quarantined', 'erased', 'unavailable', 'imported', 'arrived');

CREATE TABLE history_access (
  source_id uuid PRIMARY KEY,
  provider text NOT NULL,
  base_url text NOT NULL,
  hook text,
  app_id text,
  event_types text[],
  sealed_token bytea,
  every_minutes integer,
  next_run_at timestamptz(3),
  compared_until timestamptz(3),
  updated_at timestamptz(3) NOT NULL
);

CREATE TABLE comparisons (
  id uuid PRIMARY KEY,
  source_id uuid NOT NULL,
  tenant text NOT NULL,
  history text NOT NULL,
  status comparison_status NOT NULL,
  "from" timestamptz(3) NOT NULL,
  "to" timestamptz(3) NOT NULL,
  warnings text[],
  scheduled boolean NOT NULL,
  requested_by text NOT NULL,
  incident text,
  listed integer NOT NULL DEFAULT 0,
  cursor text,
  reached timestamptz(3) NOT NULL,
  is_listed boolean NOT NULL DEFAULT false,
  setbacks integer NOT NULL DEFAULT 0,
  resume_at timestamptz(3),
  error text,
  imported_by text,
  import_started_at timestamptz(3),
  created_at timestamptz(3) NOT NULL,
  finished_at timestamptz(3)
);

CREATE INDEX comparisons_source_id_id_idx ON comparisons (source_id, id);
CREATE UNIQUE INDEX comparisons_unfinished_key ON comparisons (source_id) WHERE (finished_at IS NULL);

CREATE TABLE findings (
  comparison_id uuid NOT NULL REFERENCES comparisons (id) ON DELETE CASCADE ON UPDATE CASCADE,
  provider_id text NOT NULL,
  id uuid NOT NULL,
  fetch_id text NOT NULL,
  type text NOT NULL,
  sent_at timestamptz(3) NOT NULL,
  status_code integer,
  state finding_state NOT NULL,
  event_id uuid,
  is_due boolean NOT NULL,
  PRIMARY KEY (comparison_id, provider_id)
);

CREATE INDEX findings_comparison_id_id_idx ON findings (comparison_id, id);
CREATE INDEX findings_due_idx ON findings (comparison_id, id) WHERE (is_due);
