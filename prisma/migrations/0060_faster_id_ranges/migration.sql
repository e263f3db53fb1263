-- The same ids in half the time. Purging works out five of these for each event.
CREATE OR REPLACE FUNCTION event_of(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN encode(substr(uuid_send(delivery_id), 1, 12) || decode('00000000', 'hex'), 'hex')::uuid;

CREATE OR REPLACE FUNCTION last_delivery_of(event_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN encode(substr(uuid_send(event_id), 1, 12) || decode('ffffffff', 'hex'), 'hex')::uuid;

CREATE OR REPLACE FUNCTION first_in_lineage(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN encode(substr(uuid_send(delivery_id), 1, 14) || decode('0000', 'hex'), 'hex')::uuid;

CREATE OR REPLACE FUNCTION last_in_lineage(delivery_id uuid) RETURNS uuid IMMUTABLE PARALLEL SAFE
RETURN encode(substr(uuid_send(delivery_id), 1, 14) || decode('ffff', 'hex'), 'hex')::uuid;
