-- Rules that hold whoever writes: constraints, records that cannot change, and figures that follow their rows.

INSERT INTO configuration (version) VALUES (1);

INSERT INTO policies (version, unapproved_per_hour, break_glass, retention_classes, evidence_days, changed_by, created_at)
VALUES (1, 25, false, '{"standard": {"payload_days": 30, "record_days": 90}}', 400, 'system', now());

-- Constraints

ALTER TABLE configuration ADD CONSTRAINT one_row CHECK (id);
ALTER TABLE selections ADD CONSTRAINT decided_by_second_person CHECK (decided_by <> requested_by);
ALTER TABLE selections ADD CONSTRAINT decision_has_author CHECK (status NOT IN ('approved', 'rejected') OR decided_by IS NOT NULL);
ALTER TABLE runs ADD CONSTRAINT reviewed_by_second_person CHECK (reviewed_by <> executed_by);
ALTER TABLE deliveries ADD CONSTRAINT dropped_has_reason CHECK ((status = 'dropped') = (dropped_reason IS NOT NULL));
ALTER TABLE attempts ADD CONSTRAINT response_or_error_class CHECK ((status_code IS NULL) = (error_class IS NOT NULL));

-- Ids (see lib/domain/ids.ts)

CREATE FUNCTION public_id(prefix text, id uuid) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN prefix || '_' || replace(id::text, '-', '');

CREATE FUNCTION last_delivery_of(event_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN (left(event_id::text, 28) || 'ffffffff')::uuid;

CREATE FUNCTION first_in_lineage(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN (left(delivery_id::text, 32) || '0000')::uuid;

CREATE FUNCTION last_in_lineage(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN (left(delivery_id::text, 32) || 'ffff')::uuid;

CREATE FUNCTION next_in_lineage(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN (left(delivery_id::text, 32) || lpad(to_hex(('x' || right(delivery_id::text, 4))::bit(16)::int + 1), 4, '0'))::uuid;

-- Storage

-- Ciphertext does not compress, and most of it fits in its row.
ALTER TABLE payloads ALTER sealed SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
ALTER TABLE delivery_contents ALTER sealed SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);

-- Room on the page lets the usual update leave every index alone.
ALTER TABLE deliveries SET (fillfactor = 60);
ALTER TABLE endpoint_health SET (fillfactor = 30);

-- These churn. Vacuum them by the number of dead rows, and never lock them to give space back.
ALTER TABLE queue SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
ALTER TABLE delivery_count_changes SET (vacuum_truncate = false);
ALTER TABLE item_tallies SET (vacuum_truncate = false);
ALTER TABLE selection_items SET (autovacuum_vacuum_scale_factor = 0.02);

-- These only grow. While they are small, a tenth more comes every few seconds, which is no reason to go over them again.
ALTER TABLE events SET (autovacuum_analyze_threshold = 50000, autovacuum_vacuum_insert_threshold = 100000);
ALTER TABLE payloads SET (autovacuum_analyze_threshold = 50000, autovacuum_vacuum_insert_threshold = 100000);
ALTER TABLE attempts SET (autovacuum_analyze_threshold = 50000, autovacuum_vacuum_insert_threshold = 100000);
ALTER TABLE delivery_contents SET (autovacuum_analyze_threshold = 50000, autovacuum_vacuum_insert_threshold = 100000);
ALTER TABLE deliveries SET (autovacuum_analyze_threshold = 50000, autovacuum_vacuum_insert_threshold = 100000, autovacuum_vacuum_threshold = 50000);
ALTER TABLE payloads ALTER sealed SET STATISTICS 0;
ALTER TABLE delivery_contents ALTER sealed SET STATISTICS 0;

-- Records that cannot change

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% on % is refused: these records never change', TG_OP, TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON policies EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_changed BEFORE UPDATE ON attempts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_changed BEFORE UPDATE ON outcomes EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_changed BEFORE UPDATE OF id, received_at, tenant, source_id, payload_sha256, payload_size ON events
EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_changed BEFORE UPDATE OF delivery_id, failure_class, created_at ON dead_letters
EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_changed BEFORE UPDATE OF selection_id, delivery_id, endpoint_id, position ON selection_items
EXECUTE FUNCTION refuse_change();

-- The configuration's version. Its row lock makes revisions commit in order.

CREATE FUNCTION raise_configuration_version() RETURNS int LANGUAGE sql AS $$
  SELECT pg_notify('reprise', '{"kind": "configuration"}');
  UPDATE configuration SET version = version + 1 RETURNING version;
$$;

CREATE FUNCTION stamp_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.revision := raise_configuration_version();
  RETURN NEW;
END $$;

CREATE FUNCTION note_configuration_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM raise_configuration_version();
  RETURN NULL;
END $$;

CREATE TRIGGER stamp_revision BEFORE INSERT OR UPDATE ON sources FOR EACH ROW EXECUTE FUNCTION stamp_revision();
CREATE TRIGGER stamp_revision BEFORE INSERT OR UPDATE ON endpoints FOR EACH ROW EXECUTE FUNCTION stamp_revision();
CREATE TRIGGER note_change AFTER UPDATE OR DELETE ON members FOR EACH ROW EXECUTE FUNCTION note_configuration_change();
CREATE TRIGGER note_change AFTER UPDATE OR DELETE ON api_keys FOR EACH ROW EXECUTE FUNCTION note_configuration_change();

-- Counts of deliveries

CREATE FUNCTION count_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  sign CONSTANT int := TG_ARGV[0];
BEGIN
  INSERT INTO delivery_count_changes (bucket, endpoint_id, missed_bucket, pending, delivered, failed, dropped)
  SELECT date_bin('1 minute', received_at, 'epoch'), endpoint_id,
         CASE WHEN missed_as IS NOT NULL AND superseded_by IS NULL THEN date_bin('1 minute', missed_at, 'epoch') END,
         sign * count(*) FILTER (WHERE status = 'pending'), sign * count(*) FILTER (WHERE status = 'delivered'),
         sign * count(*) FILTER (WHERE status = 'failed'), sign * count(*) FILTER (WHERE status = 'dropped')
  FROM counted
  GROUP BY 1, 2, 3;
  RETURN NULL;
END $$;

CREATE TRIGGER count_inserted AFTER INSERT ON deliveries REFERENCING NEW TABLE AS counted EXECUTE FUNCTION count_deliveries('1');
CREATE TRIGGER count_updated AFTER UPDATE ON deliveries REFERENCING NEW TABLE AS counted EXECUTE FUNCTION count_deliveries('1');
CREATE TRIGGER count_replaced AFTER UPDATE ON deliveries REFERENCING OLD TABLE AS counted EXECUTE FUNCTION count_deliveries('-1');
CREATE TRIGGER count_deleted AFTER DELETE ON deliveries REFERENCING OLD TABLE AS counted EXECUTE FUNCTION count_deliveries('-1');

-- A run's items: their tallies, and the next of an entity's items, which may go once the one before it is final.

CREATE FUNCTION follow_items() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM new_items) THEN
    RETURN NULL;
  END IF;

  INSERT INTO item_tallies (selection_id, endpoint_id, state, outcome, reported_late, enqueued, attempted, items)
  SELECT selection_id, endpoint_id, state, outcome, reported_late, sent_delivery_id IS NOT NULL, attempted, sum(sign)
  FROM (SELECT *, 1 AS sign FROM new_items UNION ALL SELECT *, -1 FROM old_items) changed
  GROUP BY 1, 2, 3, 4, 5, 6, 7
  HAVING sum(sign) <> 0;

  IF EXISTS (SELECT FROM new_items WHERE next_delivery_id IS NOT NULL) THEN
    UPDATE selection_items next
    SET state = 'selected',
        behind_failure = done.behind_failure OR done.state = 'exhausted'
          OR coalesce(done.outcome = 'rejected' OR done.quarantined_for <> 'stale_sequence', false)
    FROM new_items done
    WHERE done.state IN ('accepted', 'exhausted', 'quarantined', 'skipped')
      AND next.delivery_id = done.next_delivery_id AND next.selection_id = done.selection_id AND next.state = 'blocked';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER follow_items AFTER UPDATE ON selection_items REFERENCING OLD TABLE AS old_items NEW TABLE AS new_items
EXECUTE FUNCTION follow_items();

-- Closing a refused event gives its room back to its source.

CREATE FUNCTION free_refusal_room() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE source_refusals SET stored = stored - 1, stored_bytes = stored_bytes - OLD.size
  WHERE source_id = OLD.source_id AND kind || '_signature' = OLD.reason::text;
  RETURN NULL;
END $$;

CREATE TRIGGER free_refusal_room AFTER UPDATE OF closed_at ON quarantine FOR EACH ROW
WHEN (OLD.closed_at IS NULL AND NEW.closed_at IS NOT NULL AND OLD.delivery_id IS NULL)
EXECUTE FUNCTION free_refusal_room();
