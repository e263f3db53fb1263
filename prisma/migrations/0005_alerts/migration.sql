-- Alerts, and the channels that they go to.

ALTER TABLE "endpoints" ADD COLUMN "is_alert_channel" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE endpoints ADD CONSTRAINT alert_channel_stays_active CHECK (NOT is_alert_channel OR (standing = 'active' AND NOT paused));

CREATE TYPE "alert_format" AS ENUM ('webhook', 'slack');

CREATE TABLE "alert_channels" (
    "id" UUID NOT NULL,
    "format" "alert_format" NOT NULL,
    "kinds" TEXT[],
    "tenants" TEXT[],

    CONSTRAINT "alert_channels_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alerts" (
    "id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "cause" TEXT,
    "topic" TEXT NOT NULL,
    "tenants" TEXT[],
    "is_excerpt" BOOLEAN NOT NULL DEFAULT false,
    "channel_id" UUID,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3),
    "dispatched" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "alerts_cause_key" ON "alerts"("cause");
CREATE INDEX "alerts_waiting_idx" ON "alerts"("id") WHERE (NOT dispatched);
CREATE INDEX "alerts_last_seen_at_idx" ON "alerts"("last_seen_at") WHERE (last_seen_at IS NOT NULL);

INSERT INTO reading_positions (name, seq) SELECT 'audit_entries', coalesce(max(seq), 0) FROM audit_entries;
