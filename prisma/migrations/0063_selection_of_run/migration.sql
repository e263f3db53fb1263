-- A run never changes its selection, nor a selection its endpoints. Declared IMMUTABLE, these are looked up while a
-- query is planned, so the planner can tell a small run from a large one. Keep them out of prepared statements.
CREATE FUNCTION selection_of(run uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN (SELECT selection_id FROM runs WHERE id = run);

CREATE FUNCTION endpoints_of(selection uuid) RETURNS uuid[] IMMUTABLE PARALLEL SAFE
RETURN ARRAY(SELECT endpoint_id FROM selection_endpoints WHERE selection_id = selection);
