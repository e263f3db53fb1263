CREATE TABLE "restore_pauses" (
    "endpoint_id" UUID NOT NULL,

    CONSTRAINT "restore_pauses_pkey" PRIMARY KEY ("endpoint_id")
);

-- Whoever resumes an endpoint after a restore has taken its pause over.
CREATE FUNCTION forget_restore_pause() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM restore_pauses WHERE endpoint_id = NEW.id;
  RETURN NULL;
END $$;

CREATE TRIGGER forget_restore_pause AFTER UPDATE OF paused ON endpoints FOR EACH ROW WHEN (OLD.paused)
EXECUTE FUNCTION forget_restore_pause();
