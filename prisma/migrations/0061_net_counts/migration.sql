-- An update appends one change for each minute and endpoint, where two triggers appended one each. A change of nothing
-- is appended too, since it marks its hour's facets as out of date.
CREATE FUNCTION count_changed_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO delivery_count_changes (bucket, endpoint_id, missed_bucket, pending, delivered, failed, dropped)
  SELECT date_bin('1 minute', received_at, 'epoch'), endpoint_id,
         CASE WHEN missed_as IS NOT NULL AND superseded_by IS NULL THEN date_bin('1 minute', missed_at, 'epoch') END,
         sum(sign * (status = 'pending')::int), sum(sign * (status = 'delivered')::int),
         sum(sign * (status = 'failed')::int), sum(sign * (status = 'dropped')::int)
  FROM (SELECT *, 1 AS sign FROM new_deliveries UNION ALL SELECT *, -1 FROM old_deliveries) counted
  GROUP BY 1, 2, 3;
  RETURN NULL;
END $$;

DROP TRIGGER count_replaced ON deliveries;
CREATE OR REPLACE TRIGGER count_updated AFTER UPDATE ON deliveries REFERENCING OLD TABLE AS old_deliveries NEW TABLE AS new_deliveries
EXECUTE FUNCTION count_changed_deliveries();
