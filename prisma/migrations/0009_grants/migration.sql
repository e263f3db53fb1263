ALTER TABLE "members"
    ADD COLUMN "joined_at" TIMESTAMPTZ(3),
    ADD COLUMN "link_seen_by" TEXT,
    ADD COLUMN "has_overseen" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "sso_issuer" TEXT,
    ADD COLUMN "sso_subject" TEXT,
    ADD CONSTRAINT "one_way_to_sign_in" CHECK (sso_subject IS NULL OR password_hash IS NULL);

CREATE UNIQUE INDEX "members_sso_issuer_sso_subject_key" ON "members"("sso_issuer", "sso_subject");

-- It is never cleared, so removing the second person does not remove the need for one.
CREATE FUNCTION note_overseer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.has_overseen := NEW.has_overseen OR NEW.roles && '{admin,approver}';
  RETURN NEW;
END $$;

CREATE TRIGGER note_overseer BEFORE INSERT OR UPDATE ON members FOR EACH ROW EXECUTE FUNCTION note_overseer();

UPDATE members SET joined_at = CASE WHEN password_hash IS NOT NULL THEN created_at END;

CREATE TYPE "grant_kind" AS ENUM ('invitation', 'access', 'new_link', 'policy');
CREATE TYPE "grant_status" AS ENUM ('waiting', 'countersigned', 'rejected', 'withdrawn', 'stale');

CREATE TABLE "grant_requests" (
    "id" UUID NOT NULL,
    "kind" "grant_kind" NOT NULL,
    "subject" TEXT,
    "change" JSONB NOT NULL,
    "effects" TEXT[],
    "tenants" TEXT[],
    "reason" TEXT,
    "requested_by" TEXT NOT NULL,
    "key_id" UUID,
    "status" "grant_status" NOT NULL DEFAULT 'waiting',
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "comment" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "grant_requests_pkey" PRIMARY KEY ("id"),
    CONSTRAINT "second_person" CHECK (
        status <> 'countersigned'
        OR (decided_by IS NOT NULL AND decided_by <> requested_by AND decided_by IS DISTINCT FROM subject)
    )
);

CREATE INDEX "grant_requests_expires_at_idx" ON "grant_requests"("expires_at") WHERE (status = 'waiting'::grant_status);

-- A request goes stale when its subject changes, or when its requester loses what let them ask.
CREATE FUNCTION lapse_grant_requests() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'policies' THEN
    UPDATE grant_requests SET status = 'stale' WHERE status = 'waiting' AND kind = 'policy';
  ELSIF TG_TABLE_NAME = 'api_keys' THEN
    UPDATE grant_requests SET status = 'stale' WHERE status = 'waiting' AND key_id = NEW.id;
  ELSE
    UPDATE grant_requests SET status = 'stale'
    WHERE status = 'waiting' AND (
      subject = NEW.email
      OR requested_by = NEW.email
        AND (NEW.revoked_at IS NOT NULL OR 'admin' <> ALL (NEW.roles) OR NEW.tenants <> OLD.tenants)
    );
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER lapse_requests AFTER INSERT ON policies FOR EACH ROW EXECUTE FUNCTION lapse_grant_requests();
CREATE TRIGGER lapse_requests AFTER UPDATE OF revoked_at ON api_keys FOR EACH ROW EXECUTE FUNCTION lapse_grant_requests();
CREATE TRIGGER lapse_requests AFTER INSERT OR UPDATE ON members FOR EACH ROW EXECUTE FUNCTION lapse_grant_requests();

CREATE TABLE "outgoing_wraps" (
    "key_id" INTEGER NOT NULL,
    "wrapped" BYTEA NOT NULL,

    CONSTRAINT "outgoing_wraps_pkey" PRIMARY KEY ("key_id")
);

CREATE TABLE "staged_keys" (
    "key_id" INTEGER NOT NULL,

    CONSTRAINT "staged_keys_pkey" PRIMARY KEY ("key_id")
);

CREATE TABLE "key_holders" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "master_key_id" TEXT,
    "newest_key" INTEGER NOT NULL,
    "data_key" INTEGER NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "key_holders_pkey" PRIMARY KEY ("id")
);
