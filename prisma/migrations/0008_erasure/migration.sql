CREATE TABLE erasures (
  id uuid PRIMARY KEY,
  tenant text NOT NULL,
  request jsonb NOT NULL,
  sealed_order bytea,
  before_id uuid,
  waiting_ids uuid[],
  tally jsonb NOT NULL,
  receipt jsonb,
  completed_at timestamptz(3)
);

CREATE INDEX erasures_unfinished_idx ON erasures (id) WHERE (completed_at IS NULL);

CREATE TABLE erased_ids (hash bytea PRIMARY KEY);
