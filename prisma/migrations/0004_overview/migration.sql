-- Health charts and outages, which a background job builds from the attempt log.

CREATE TABLE "reading_positions" (
    "name" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,

    CONSTRAINT "reading_positions_pkey" PRIMARY KEY ("name")
);

-- Room on the page lets the current buckets be updated without touching the index.
CREATE TABLE "health_buckets" (
    "endpoint_id" UUID NOT NULL,
    "step_seconds" INTEGER NOT NULL,
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "succeeded" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "latency_bins" INTEGER[],
    "slowest_ms" INTEGER NOT NULL DEFAULT 0,
    "backlog" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "health_buckets_pkey" PRIMARY KEY ("endpoint_id","step_seconds","bucket")
) WITH (fillfactor = 50);

CREATE TABLE "failure_spells" (
    "id" UUID NOT NULL,
    "outage_id" UUID,
    "endpoint_id" UUID NOT NULL,
    "tenant" TEXT NOT NULL,
    "first_failure_at" TIMESTAMPTZ(3) NOT NULL,
    "last_failure_at" TIMESTAMPTZ(3) NOT NULL,
    "received_from" TIMESTAMPTZ(3) NOT NULL,
    "failures" INTEGER NOT NULL,
    "successes" INTEGER NOT NULL,
    "causes" JSONB NOT NULL,
    "duration_ms" INTEGER,
    "disabled_at" TIMESTAMPTZ(3),
    "recovered_at" TIMESTAMPTZ(3),
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "failure_spells_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "miss_counts" (
    "endpoint_id" UUID NOT NULL,
    "grain_seconds" INTEGER NOT NULL,
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "failed" INTEGER NOT NULL,
    "dropped" INTEGER NOT NULL,

    CONSTRAINT "miss_counts_pkey" PRIMARY KEY ("endpoint_id","grain_seconds","bucket")
);

CREATE INDEX "failure_spells_ended_at_idx" ON "failure_spells"("ended_at");
CREATE INDEX "failure_spells_outage_id_idx" ON "failure_spells"("outage_id");
CREATE INDEX "failure_spells_endpoint_id_first_failure_at_idx" ON "failure_spells"("endpoint_id", "first_failure_at");

INSERT INTO reading_positions (name, seq) VALUES ('attempts', 0);
