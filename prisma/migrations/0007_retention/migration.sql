CREATE TYPE purge_stage AS ENUM ('payloads', 'records');

CREATE TABLE purge_cursors (
  retention_class text NOT NULL,
  stage purge_stage NOT NULL,
  after_id uuid NOT NULL,
  purged bigint NOT NULL DEFAULT 0,
  purged_at timestamptz(3),
  audited_version integer,
  audited_at timestamptz(3),
  PRIMARY KEY (retention_class, stage)
);

CREATE TABLE kept_events (
  event_id uuid NOT NULL,
  stage purge_stage NOT NULL,
  retention_class text NOT NULL,
  incident text,
  legal_hold boolean NOT NULL,
  recheck_at timestamptz(3),
  PRIMARY KEY (event_id, stage)
);

CREATE INDEX kept_events_incident_idx ON kept_events (incident, legal_hold, retention_class, stage) WHERE (incident IS NOT NULL);
CREATE INDEX kept_events_recheck_idx ON kept_events (retention_class, stage, recheck_at) WHERE (recheck_at IS NOT NULL);

-- A consumer may report an outcome at any time. Its detail can quote the payload, so it must not outlive that.
-- The lock makes a purge or an erasure that is under way either see this row or finish first.

CREATE FUNCTION require_payload() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM payloads WHERE event_id = (left(NEW.delivery_id::text, 28) || '00000000')::uuid FOR KEY SHARE;
  RETURN CASE WHEN FOUND THEN NEW END;
END $$;

CREATE TRIGGER require_payload BEFORE INSERT ON delivery_contents FOR EACH ROW
WHEN (NEW.kind = 'outcome_detail') EXECUTE FUNCTION require_payload();
