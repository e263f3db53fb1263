CREATE INDEX CONCURRENTLY attempts_failed_idx ON attempts (endpoint_id, delivery_id) WHERE (status_code IS NULL OR status_code < 200 OR status_code > 299);
