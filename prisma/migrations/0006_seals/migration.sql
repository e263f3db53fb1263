CREATE TYPE sealed_table AS ENUM ('events', 'attempts');

CREATE TABLE seals (
  table_name sealed_table NOT NULL,
  block integer NOT NULL,
  filled integer NOT NULL,
  leaves bytea NOT NULL,
  marks bytea NOT NULL,
  previous text NOT NULL,
  digest text NOT NULL,
  audit_seq integer NOT NULL,
  audit_hash text NOT NULL,
  sealed_at timestamptz(3) NOT NULL,
  key_id text NOT NULL,
  signature text NOT NULL,
  PRIMARY KEY (table_name, block)
);

-- Hashes do not compress.
ALTER TABLE seals ALTER leaves SET STORAGE EXTERNAL;
