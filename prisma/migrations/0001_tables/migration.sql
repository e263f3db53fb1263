-- What prisma/schema describes. The rules that Prisma cannot express are in the next migration.

CREATE TYPE "role" AS ENUM ('viewer', 'commander', 'approver', 'auditor', 'payload_reader', 'admin', 'publisher', 'consumer', 'endpoint_manager');
CREATE TYPE "link_purpose" AS ENUM ('setup', 'invitation', 'sign_in');
CREATE TYPE "decision" AS ENUM ('allowed', 'denied');
CREATE TYPE "scheme" AS ENUM ('standard', 'github', 'stripe', 'shopify', 'slack', 'twilio', 'gitlab', 'paddle', 'linear', 'zoom', 'square', 'hmac');
CREATE TYPE "refusal_kind" AS ENUM ('expired', 'invalid');
CREATE TYPE "standing" AS ENUM ('unverified', 'active', 'disabled');
CREATE TYPE "replay_policy" AS ENUM ('duplicate_safe', 'rebuild_safe', 'manual');
CREATE TYPE "signature_result" AS ENUM ('valid', 'expired', 'invalid', 'published', 'fetched');
CREATE TYPE "unrouted_reason" AS ENUM ('no_endpoint', 'event_types', 'content_filter');
CREATE TYPE "delivery_status" AS ENUM ('pending', 'delivered', 'failed', 'dropped');
CREATE TYPE "provenance" AS ENUM ('live', 'provider_replay', 'consumer_redrive', 'rebuild');
CREATE TYPE "error_class" AS ENUM ('timeout', 'dns', 'tls', 'connection', 'blocked_address', 'interrupted');
CREATE TYPE "dropped_reason" AS ENUM ('endpoint_disabled', 'endpoint_deleted', 'transform_error', 'superseded', 'run_cancelled', 'quarantined', 'payload_purged', 'payload_unreadable', 'reverified', 'released', 'imported');
CREATE TYPE "content_kind" AS ENUM ('body', 'response', 'transform_error', 'outcome_detail');
CREATE TYPE "outcome_result" AS ENUM ('applied', 'duplicate', 'stale', 'rejected');
CREATE TYPE "recovery_kind" AS ENUM ('recover', 'redrive', 'rebuild');
CREATE TYPE "selection_status" AS ENUM ('awaiting_approval', 'approved', 'rejected', 'expired', 'executed');
CREATE TYPE "ordering" AS ENUM ('sequence', 'unordered');
CREATE TYPE "stale_rule" AS ENUM ('send', 'quarantine');
CREATE TYPE "item_state" AS ENUM ('selected', 'blocked', 'enqueued', 'accepted', 'exhausted', 'quarantined', 'skipped', 'cancelled');
CREATE TYPE "run_state" AS ENUM ('running', 'paused', 'completed', 'cancelled');
CREATE TYPE "run_authorization" AS ENUM ('approval', 'allowance', 'break_glass');
CREATE TYPE "drain" AS ENUM ('finish', 'revert');
CREATE TYPE "hold_cause" AS ENUM ('canary_failed', 'error_rate', 'duplicate_rate', 'latency', 'unauthorized', 'endpoint_not_active', 'endpoint_changed', 'authority_withdrawn');
CREATE TYPE "canary_wait" AS ENUM ('outcomes', 'confirmation');
CREATE TYPE "quarantine_reason" AS ENUM ('invalid_signature', 'expired_signature', 'stale_sequence', 'behind_failure', 'canary_failed', 'transform_error', 'replay_policy', 'payload_purged', 'payload_unreadable', 'endpoint_deleted');
CREATE TYPE "quarantine_closing" AS ENUM ('release', 'discard', 'reconciled', 'reverified', 'valid_copy', 'replayed');
CREATE TYPE "key_purpose" AS ENUM ('data', 'session', 'index', 'signing');

CREATE TABLE "members" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "password_hash" TEXT,
    "roles" "role"[] NOT NULL,
    "tenants" TEXT[] NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "members_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "api_keys" (
    "id" UUID NOT NULL,
    "member_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "token_hash" TEXT NOT NULL,
    "roles" "role"[] NOT NULL,
    "tenants" TEXT[] NOT NULL,
    "incident" TEXT,
    "endpoint_ids" UUID[] NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sessions" (
    "token_hash" TEXT NOT NULL,
    "member_id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "one_time_links" (
    "token_hash" TEXT NOT NULL,
    "purpose" "link_purpose" NOT NULL,
    "member_id" UUID,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "one_time_links_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "throttles" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "audit_entries" (
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "credential" TEXT,
    "action" TEXT NOT NULL,
    "target" TEXT,
    "incident" TEXT,
    "reason" TEXT,
    "decision" "decision" NOT NULL,
    "tenants" TEXT[] NOT NULL,
    "payload_access" BOOLEAN NOT NULL,
    "details" JSONB NOT NULL,
    "previous_hash" TEXT NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("seq")
);

CREATE TABLE "tenants" (
    "name" TEXT NOT NULL,

    CONSTRAINT "tenants_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "sources" (
    "id" UUID NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "tenant" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "scheme" "scheme" NOT NULL,
    "hmac" JSONB,
    "sealed_secret" BYTEA NOT NULL,
    "sealed_previous_secret" BYTEA,
    "previous_secret_expires_at" TIMESTAMPTZ(3),
    "tolerance_seconds" INTEGER NOT NULL DEFAULT 300,
    "retention_class" TEXT NOT NULL DEFAULT 'standard',
    "id_path" TEXT,
    "type_path" TEXT,
    "entity_path" TEXT,
    "sequence_path" TEXT,
    "occurred_at_path" TEXT,
    "redaction_paths" TEXT[] NOT NULL,
    "search_fields" JSONB NOT NULL DEFAULT '{}',
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "sources_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "search_backfills" (
    "source_id" UUID NOT NULL,
    "before_id" UUID NOT NULL,

    CONSTRAINT "search_backfills_pkey" PRIMARY KEY ("source_id")
);

CREATE TABLE "search_hashes" (
    "event_id" UUID NOT NULL,
    "hash" BYTEA NOT NULL,

    CONSTRAINT "search_hashes_pkey" PRIMARY KEY ("event_id","hash")
);

CREATE TABLE "source_refusals" (
    "source_id" UUID NOT NULL,
    "kind" "refusal_kind" NOT NULL,
    "total" BIGINT NOT NULL DEFAULT 0,
    "stored" INTEGER NOT NULL DEFAULT 0,
    "stored_bytes" BIGINT NOT NULL DEFAULT 0,
    "overflowed" BIGINT NOT NULL DEFAULT 0,
    "last_at" TIMESTAMPTZ(3) NOT NULL,
    "last_cause" TEXT NOT NULL,

    CONSTRAINT "source_refusals_pkey" PRIMARY KEY ("source_id","kind")
);

CREATE TABLE "endpoints" (
    "id" UUID NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "tenant" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "url_id" INTEGER NOT NULL,
    "source_ids" UUID[] NOT NULL,
    "event_types" TEXT[] NOT NULL,
    "content_filter" JSONB NOT NULL,
    "scheme" "scheme" NOT NULL,
    "hmac" JSONB,
    "sealed_secret" BYTEA NOT NULL,
    "sealed_previous_secret" BYTEA,
    "previous_secret_expires_at" TIMESTAMPTZ(3),
    "sealed_headers" BYTEA,
    "header_names" TEXT[] NOT NULL,
    "retry_schedule" DOUBLE PRECISION[] NOT NULL,
    "timeout_ms" INTEGER NOT NULL DEFAULT 10000,
    "max_concurrency" INTEGER NOT NULL DEFAULT 32,
    "rate_per_second" DOUBLE PRECISION,
    "disable_after_seconds" INTEGER NOT NULL DEFAULT 900,
    "replay_policy" "replay_policy" NOT NULL DEFAULT 'duplicate_safe',
    "reports_outcomes" BOOLEAN NOT NULL DEFAULT false,
    "transform_version" INTEGER NOT NULL DEFAULT 0,
    "has_transform" BOOLEAN NOT NULL DEFAULT false,
    "standing" "standing" NOT NULL DEFAULT 'unverified',
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "disabled_reason" TEXT,
    "disabled_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "endpoints_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "endpoint_urls" (
    "id" SERIAL NOT NULL,
    "masked" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "endpoint_urls_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "endpoint_health" (
    "endpoint_id" UUID NOT NULL,
    "consecutive_failures" INTEGER NOT NULL DEFAULT 0,
    "failing_since" TIMESTAMPTZ(3),
    "last_success_at" TIMESTAMPTZ(3),
    "last_failure_at" TIMESTAMPTZ(3),
    "last_error" TEXT,

    CONSTRAINT "endpoint_health_pkey" PRIMARY KEY ("endpoint_id")
);

CREATE TABLE "transforms" (
    "endpoint_id" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "sealed_code" BYTEA,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "transforms_pkey" PRIMARY KEY ("endpoint_id","version")
);

CREATE TABLE "events" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,
    "occurred_at" TIMESTAMPTZ(3),
    "source_id" UUID,
    "key_scope" UUID,
    "payload_size" INTEGER NOT NULL,
    "duplicates" INTEGER NOT NULL DEFAULT 0,
    "signature_result" "signature_result" NOT NULL,
    "unrouted_reason" "unrouted_reason",
    "tenant" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "event_key" TEXT COLLATE "C",
    "provider_delivery_id" TEXT COLLATE "C",
    "entity_key" TEXT COLLATE "C",
    "sequence" TEXT,
    "sequence_rank" DECIMAL,
    "content_type" TEXT,
    "retention_class" TEXT NOT NULL,
    "payload_sha256" BYTEA NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "payloads" (
    "event_id" UUID NOT NULL,
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "payloads_pkey" PRIMARY KEY ("event_id")
);

CREATE TABLE "deliveries" (
    "id" UUID NOT NULL,
    "event_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,
    "last_attempt_at" TIMESTAMPTZ(3),
    "late_attempt_at" TIMESTAMPTZ(3) GENERATED ALWAYS AS (CASE WHEN "last_attempt_at" - "received_at" NOT BETWEEN '0' AND '1 minute' THEN "last_attempt_at" END) STORED,
    "missed_at" TIMESTAMPTZ(3),
    "source_id" UUID,
    "replay_of" UUID,
    "superseded_by" UUID,
    "run_id" UUID,
    "status" "delivery_status" NOT NULL,
    "missed_as" "delivery_status" GENERATED ALWAYS AS (CASE WHEN "status" IN ('failed', 'dropped') THEN "status" END) STORED,
    "provenance" "provenance" NOT NULL DEFAULT 'live',
    "error_class" "error_class",
    "dropped_reason" "dropped_reason",
    "last_attempt_no" INTEGER NOT NULL DEFAULT 0,
    "transform_version" INTEGER,
    "attempts" SMALLINT NOT NULL DEFAULT 0,
    "interruptions" SMALLINT NOT NULL DEFAULT 0,
    "max_attempts" SMALLINT NOT NULL,
    "last_status_code" SMALLINT,
    "tenant" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "last_error" TEXT,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "attempts" (
    "delivery_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "run_id" UUID,
    "attempt_no" INTEGER NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "url_id" INTEGER NOT NULL,
    "error_class" "error_class",
    "status_code" SMALLINT,
    "response_bytes" SMALLINT NOT NULL DEFAULT 0,
    "response_truncated" BOOLEAN NOT NULL DEFAULT false,
    "tenant" TEXT NOT NULL,
    "code_version" TEXT NOT NULL,
    "body_sha256" BYTEA NOT NULL,
    "error" TEXT,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("delivery_id","attempt_no")
);

CREATE TABLE "delivery_contents" (
    "delivery_id" UUID NOT NULL,
    "kind" "content_kind" NOT NULL,
    "part" INTEGER NOT NULL DEFAULT 0,
    "sha256" BYTEA,
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "delivery_contents_pkey" PRIMARY KEY ("delivery_id","kind","part")
);

CREATE TABLE "outcomes" (
    "delivery_id" UUID NOT NULL,
    "reported_at" TIMESTAMPTZ(3) NOT NULL,
    "result" "outcome_result" NOT NULL,
    "tenant" TEXT NOT NULL,
    "failure_class" TEXT,

    CONSTRAINT "outcomes_pkey" PRIMARY KEY ("delivery_id","result")
);

CREATE TABLE "entity_heads" (
    "endpoint_id" UUID NOT NULL,
    "origin_id" UUID NOT NULL,
    "entity_key" TEXT COLLATE "C" NOT NULL,
    "sequence_rank" DECIMAL NOT NULL,

    CONSTRAINT "entity_heads_pkey" PRIMARY KEY ("entity_key","endpoint_id","origin_id")
);

CREATE TABLE "delivery_counts" (
    "grain_seconds" INTEGER NOT NULL,
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "pending" INTEGER NOT NULL,
    "delivered" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "dropped" INTEGER NOT NULL,

    CONSTRAINT "delivery_counts_pkey" PRIMARY KEY ("grain_seconds","bucket","endpoint_id")
);

CREATE TABLE "delivery_count_changes" (
    "id" BIGSERIAL NOT NULL,
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "pending" INTEGER NOT NULL,
    "delivered" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "dropped" INTEGER NOT NULL,
    "missed_bucket" TIMESTAMPTZ(3),

    CONSTRAINT "delivery_count_changes_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "queue" (
    "delivery_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "track" UUID NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "planned_at" TIMESTAMPTZ(3),
    "claim" BIGINT,
    "claimed_at" TIMESTAMPTZ(3),
    "size" INTEGER NOT NULL,

    CONSTRAINT "queue_pkey" PRIMARY KEY ("delivery_id")
);

CREATE TABLE "workers" (
    "id" UUID NOT NULL,
    "beat" INTEGER NOT NULL DEFAULT 0,
    "code_version" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "workers_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "leases" (
    "endpoint_id" UUID NOT NULL,
    "worker_id" UUID NOT NULL,
    "epoch" SERIAL NOT NULL,

    CONSTRAINT "leases_pkey" PRIMARY KEY ("endpoint_id")
);

CREATE TABLE "incidents" (
    "ticket" TEXT NOT NULL,
    "tenants" TEXT[] NOT NULL,
    "opened_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "legal_hold" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "incidents_pkey" PRIMARY KEY ("ticket")
);

CREATE TABLE "selections" (
    "id" UUID NOT NULL,
    "incident" TEXT NOT NULL,
    "kind" "recovery_kind" NOT NULL,
    "status" "selection_status" NOT NULL DEFAULT 'awaiting_approval',
    "reason" TEXT NOT NULL,
    "filter" JSONB,
    "max_count" INTEGER,
    "stale" "stale_rule" NOT NULL,
    "count" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "ordering" "ordering" NOT NULL,
    "findings" JSONB NOT NULL,
    "tenants" TEXT[] NOT NULL,
    "requested_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "comment" TEXT,

    CONSTRAINT "selections_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "selection_endpoints" (
    "selection_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "url_id" INTEGER NOT NULL,
    "transform_version" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "selection_endpoints_pkey" PRIMARY KEY ("selection_id","endpoint_id")
);

CREATE TABLE "selection_items" (
    "selection_id" UUID NOT NULL,
    "delivery_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "sent_delivery_id" UUID,
    "next_delivery_id" UUID,
    "position" INTEGER NOT NULL,
    "state" "item_state" NOT NULL,
    "quarantined_for" "quarantine_reason",
    "outcome" "outcome_result",
    "reported_late" BOOLEAN NOT NULL DEFAULT false,
    "attempted" BOOLEAN NOT NULL DEFAULT false,
    "canary" BOOLEAN NOT NULL DEFAULT false,
    "behind_failure" BOOLEAN NOT NULL DEFAULT false,
    "prior" JSONB,

    CONSTRAINT "selection_items_pkey" PRIMARY KEY ("delivery_id","selection_id")
);

CREATE TABLE "item_tallies" (
    "id" BIGSERIAL NOT NULL,
    "selection_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "state" "item_state" NOT NULL,
    "outcome" "outcome_result",
    "reported_late" BOOLEAN NOT NULL DEFAULT false,
    "enqueued" BOOLEAN NOT NULL DEFAULT false,
    "attempted" BOOLEAN NOT NULL DEFAULT false,
    "folded" BOOLEAN NOT NULL DEFAULT false,
    "items" INTEGER NOT NULL,

    CONSTRAINT "item_tallies_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "runs" (
    "id" UUID NOT NULL,
    "selection_id" UUID NOT NULL,
    "state" "run_state" NOT NULL DEFAULT 'running',
    "pause_reason" TEXT,
    "drain" "drain",
    "authorization" "run_authorization" NOT NULL,
    "policy_version" INTEGER NOT NULL,
    "executed_by" TEXT NOT NULL,
    "authority_member_id" UUID NOT NULL,
    "authority_key_id" UUID,
    "rate_per_second" DOUBLE PRECISION NOT NULL,
    "max_rate_per_second" DOUBLE PRECISION,
    "canary" INTEGER NOT NULL,
    "max_error_rate" DOUBLE PRECISION NOT NULL DEFAULT 0.2,
    "max_duplicate_rate" DOUBLE PRECISION NOT NULL DEFAULT 0.5,
    "max_latency_ms" INTEGER NOT NULL DEFAULT 5000,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),
    "reviewed_by" TEXT,
    "reviewed_at" TIMESTAMPTZ(3),
    "review_comment" TEXT,
    "reconciled_by" TEXT,
    "reconciled_at" TIMESTAMPTZ(3),
    "reconcile_comment" TEXT,

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "run_shares" (
    "run_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "url_id" INTEGER NOT NULL,
    "transform_version" INTEGER NOT NULL,
    "canary_passed" BOOLEAN NOT NULL,
    "canary_awaits" "canary_wait",
    "hold_cause" "hold_cause",
    "hold_reason" TEXT,
    "releases" INTEGER NOT NULL DEFAULT 0,
    "gauges" JSONB,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "run_shares_pkey" PRIMARY KEY ("run_id","endpoint_id")
);

CREATE TABLE "quarantine" (
    "id" UUID NOT NULL,
    "tenant" TEXT NOT NULL,
    "event_id" UUID NOT NULL,
    "source_id" UUID,
    "delivery_id" UUID,
    "run_id" UUID,
    "event_key" TEXT COLLATE "C",
    "size" INTEGER NOT NULL DEFAULT 0,
    "reason" "quarantine_reason" NOT NULL,
    "detail" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "next_decision" TEXT NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "decision" "quarantine_closing",
    "decided_by" TEXT,
    "decision_reason" TEXT,

    CONSTRAINT "quarantine_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "dead_letters" (
    "id" UUID NOT NULL,
    "delivery_id" UUID NOT NULL,
    "event_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "tenant" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "failure_class" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "closed_by" TEXT,
    "closing_reason" TEXT,

    CONSTRAINT "dead_letters_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "dead_letter_annotations" (
    "id" UUID NOT NULL,
    "dead_letter_id" UUID NOT NULL,
    "author" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "dead_letter_annotations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "reconciliations" (
    "delivery_id" UUID NOT NULL,
    "reconciled_by" TEXT NOT NULL,
    "note" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "reconciliations_pkey" PRIMARY KEY ("delivery_id")
);

CREATE TABLE "configuration" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "version" INTEGER NOT NULL,

    CONSTRAINT "configuration_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "wrapped_keys" (
    "id" SERIAL NOT NULL,
    "purpose" "key_purpose" NOT NULL,
    "wrapped" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "wrapped_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "policies" (
    "version" INTEGER NOT NULL,
    "unapproved_per_hour" INTEGER NOT NULL,
    "break_glass" BOOLEAN NOT NULL,
    "retention_classes" JSONB NOT NULL,
    "evidence_days" DOUBLE PRECISION NOT NULL,
    "changed_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "policies_pkey" PRIMARY KEY ("version")
);
CREATE UNIQUE INDEX "members_email_key" ON "members"("email");
CREATE UNIQUE INDEX "api_keys_token_hash_key" ON "api_keys"("token_hash");
CREATE INDEX "api_keys_member_id_idx" ON "api_keys"("member_id");
CREATE INDEX "sessions_member_id_idx" ON "sessions"("member_id");
CREATE INDEX "audit_entries_at_idx" ON "audit_entries"("at");
CREATE INDEX "audit_entries_actor_seq_idx" ON "audit_entries"("actor", "seq");
CREATE INDEX "audit_entries_action_seq_idx" ON "audit_entries"("action", "seq");
CREATE INDEX "audit_entries_target_seq_idx" ON "audit_entries"("target", "seq");
CREATE INDEX "audit_entries_incident_seq_idx" ON "audit_entries"("incident", "seq") WHERE (incident IS NOT NULL);
CREATE INDEX "audit_entries_payload_access_idx" ON "audit_entries"("seq") WHERE (payload_access);
CREATE INDEX "search_hashes_hash_event_id_idx" ON "search_hashes"("hash", "event_id");
CREATE INDEX "incidents_created_at_ticket_idx" ON "incidents"("created_at", "ticket");
CREATE INDEX "sources_revision_idx" ON "sources"("revision");
CREATE INDEX "endpoints_revision_idx" ON "endpoints"("revision");
CREATE INDEX "endpoints_tenant_id_idx" ON "endpoints"("tenant", "id");
CREATE INDEX "events_seq_idx" ON "events"("seq");
CREATE INDEX "events_source_id_id_idx" ON "events"("source_id", "id") WHERE (source_id IS NOT NULL);
CREATE INDEX "events_entity_key_id_idx" ON "events"("entity_key", "id") WHERE (entity_key IS NOT NULL);
CREATE INDEX "events_provider_delivery_id_idx" ON "events"("provider_delivery_id") WHERE (provider_delivery_id <> event_key);
CREATE UNIQUE INDEX "events_event_key_key_scope_key" ON "events"("event_key", "key_scope") WHERE (event_key IS NOT NULL);
CREATE INDEX "deliveries_endpoint_id_id_idx" ON "deliveries"("endpoint_id", "id");
CREATE INDEX "deliveries_tenant_id_idx" ON "deliveries"("tenant", "id") WHERE (tenant <> 'default'::text);
CREATE INDEX "deliveries_late_attempt_at_idx" ON "deliveries"("late_attempt_at") WHERE (late_attempt_at IS NOT NULL);
CREATE INDEX "deliveries_missed_as_id_idx" ON "deliveries"("missed_as", "id") WHERE (missed_as IS NOT NULL);
CREATE INDEX "deliveries_endpoint_id_missed_as_id_idx" ON "deliveries"("endpoint_id", "missed_as", "id") WHERE (missed_as IS NOT NULL);
CREATE INDEX "deliveries_endpoint_id_missed_at_idx" ON "deliveries"("endpoint_id", "missed_at") WHERE (missed_as IS NOT NULL);
CREATE INDEX "attempts_seq_idx" ON "attempts"("seq");
CREATE INDEX "delivery_counts_endpoint_id_grain_seconds_bucket_idx" ON "delivery_counts"("endpoint_id", "grain_seconds", "bucket");
CREATE INDEX "queue_endpoint_id_track_due_at_delivery_id_idx" ON "queue"("endpoint_id", "track", "due_at", "delivery_id") WHERE (claim IS NULL);
CREATE INDEX "queue_endpoint_id_idx" ON "queue"("endpoint_id") WHERE (claim IS NOT NULL);
CREATE INDEX "selections_incident_id_idx" ON "selections"("incident", "id");
CREATE INDEX "selections_status_id_idx" ON "selections"("status", "id");
CREATE INDEX "selection_items_selection_id_endpoint_id_position_idx" ON "selection_items"("selection_id", "endpoint_id", "position") WHERE (state = 'selected'::item_state);
CREATE INDEX "selection_items_selection_id_sent_delivery_id_idx" ON "selection_items"("selection_id", "sent_delivery_id") WHERE (sent_delivery_id IS NOT NULL);
CREATE INDEX "selection_items_selection_id_endpoint_id_idx" ON "selection_items"("selection_id", "endpoint_id") WHERE (canary);
CREATE UNIQUE INDEX "selection_items_selection_id_position_key" ON "selection_items"("selection_id", "position");
CREATE INDEX "item_tallies_selection_id_endpoint_id_idx" ON "item_tallies"("selection_id", "endpoint_id");
CREATE INDEX "item_tallies_selection_id_idx" ON "item_tallies"("selection_id") WHERE (NOT folded);
CREATE UNIQUE INDEX "runs_selection_id_key" ON "runs"("selection_id");
CREATE INDEX "runs_executed_by_started_at_idx" ON "runs"("executed_by", "started_at");
CREATE INDEX "runs_unreviewed_idx" ON "runs"("started_at") WHERE ("authorization" = 'break_glass' AND reviewed_at IS NULL);
CREATE INDEX "runs_unfinished_idx" ON "runs"("id") WHERE (finished_at IS NULL);
CREATE INDEX "run_shares_endpoint_id_idx" ON "run_shares"("endpoint_id") WHERE (finished_at IS NULL);
CREATE INDEX "quarantine_event_id_idx" ON "quarantine"("event_id");
CREATE INDEX "quarantine_open_idx" ON "quarantine"("id") WHERE (closed_at IS NULL);
CREATE INDEX "quarantine_source_id_event_key_idx" ON "quarantine"("source_id", "event_key") WHERE (closed_at IS NULL);
CREATE INDEX "quarantine_run_id_id_idx" ON "quarantine"("run_id", "id") WHERE (run_id IS NOT NULL);
CREATE UNIQUE INDEX "dead_letters_delivery_id_key" ON "dead_letters"("delivery_id");
CREATE INDEX "dead_letters_open_idx" ON "dead_letters"("id") WHERE (closed_at IS NULL);
CREATE INDEX "dead_letter_annotations_dead_letter_id_idx" ON "dead_letter_annotations"("dead_letter_id");
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_member_id_fkey" FOREIGN KEY ("member_id") REFERENCES "members"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_member_id_fkey" FOREIGN KEY ("member_id") REFERENCES "members"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "one_time_links" ADD CONSTRAINT "one_time_links_member_id_fkey" FOREIGN KEY ("member_id") REFERENCES "members"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "source_refusals" ADD CONSTRAINT "source_refusals_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "endpoints" ADD CONSTRAINT "endpoints_url_id_fkey" FOREIGN KEY ("url_id") REFERENCES "endpoint_urls"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "endpoint_health" ADD CONSTRAINT "endpoint_health_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "transforms" ADD CONSTRAINT "transforms_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "leases" ADD CONSTRAINT "leases_worker_id_fkey" FOREIGN KEY ("worker_id") REFERENCES "workers"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "selections" ADD CONSTRAINT "selections_incident_fkey" FOREIGN KEY ("incident") REFERENCES "incidents"("ticket") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "selection_endpoints" ADD CONSTRAINT "selection_endpoints_selection_id_fkey" FOREIGN KEY ("selection_id") REFERENCES "selections"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "selection_endpoints" ADD CONSTRAINT "selection_endpoints_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "selection_endpoints" ADD CONSTRAINT "selection_endpoints_url_id_fkey" FOREIGN KEY ("url_id") REFERENCES "endpoint_urls"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "runs" ADD CONSTRAINT "runs_selection_id_fkey" FOREIGN KEY ("selection_id") REFERENCES "selections"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "runs" ADD CONSTRAINT "runs_authority_member_id_fkey" FOREIGN KEY ("authority_member_id") REFERENCES "members"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "runs" ADD CONSTRAINT "runs_authority_key_id_fkey" FOREIGN KEY ("authority_key_id") REFERENCES "api_keys"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "run_shares" ADD CONSTRAINT "run_shares_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "run_shares" ADD CONSTRAINT "run_shares_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "run_shares" ADD CONSTRAINT "run_shares_url_id_fkey" FOREIGN KEY ("url_id") REFERENCES "endpoint_urls"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "dead_letters" ADD CONSTRAINT "dead_letters_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "dead_letter_annotations" ADD CONSTRAINT "dead_letter_annotations_dead_letter_id_fkey" FOREIGN KEY ("dead_letter_id") REFERENCES "dead_letters"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "search_backfills" ADD CONSTRAINT "search_backfills_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
