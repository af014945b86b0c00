-- The same tables as in the SQLite migration, which explains them.
-- +goose Up

CREATE TABLE receipts (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    org_id       TEXT NOT NULL,
    device_id    TEXT NOT NULL,
    -- Keys are compared as bytes, whatever the database's locale.
    key          TEXT COLLATE "C" NOT NULL,
    step         BIGINT NOT NULL,
    command_id   TEXT,
    action       TEXT NOT NULL,
    actor        TEXT NOT NULL,
    by_person    BIGINT NOT NULL,
    requested_ms BIGINT NOT NULL,
    status       TEXT NOT NULL,
    felt         BIGINT NOT NULL,
    review       BIGINT NOT NULL,
    unanswered   BIGINT NOT NULL,
    entry        TEXT NOT NULL,
    UNIQUE (org_id, device_id, key)
);
CREATE UNIQUE INDEX receipts_by_command ON receipts (command_id) WHERE command_id IS NOT NULL;
CREATE INDEX receipts_by_device ON receipts (org_id, device_id, id) WHERE step = 1;
CREATE INDEX receipts_by_time ON receipts (org_id, requested_ms, id) WHERE step = 1;
CREATE INDEX receipts_in_review ON receipts (org_id, requested_ms, id) WHERE review = 1;
CREATE INDEX receipts_unanswered ON receipts (org_id, device_id) WHERE unanswered = 1;

CREATE TABLE devices (
    org_id        TEXT NOT NULL,
    device_id     TEXT NOT NULL,
    version       BIGINT NOT NULL,
    last_seq      BIGINT NOT NULL,
    claim         TEXT NOT NULL,
    key           TEXT NOT NULL,
    doubtful      BIGINT NOT NULL,
    lease_hash    TEXT NOT NULL,
    lease_ms      BIGINT NOT NULL,
    lease_ends_ms BIGINT NOT NULL,
    fence         BIGINT NOT NULL,
    PRIMARY KEY (org_id, device_id)
);

CREATE TABLE frames (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    frame_id  TEXT NOT NULL,
    actor     TEXT NOT NULL,
    mark      BIGINT NOT NULL,
    serial    BIGINT NOT NULL,
    PRIMARY KEY (org_id, device_id, frame_id, actor)
);
CREATE INDEX frames_by_age ON frames (org_id, device_id, serial);

CREATE TABLE ledgers (
    boot_id      TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    secret_check TEXT NOT NULL,
    beats        BIGINT NOT NULL
);

CREATE TABLE api_keys (
    org_id     TEXT NOT NULL,
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    scopes     TEXT NOT NULL,
    rate       BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    revoked    BIGINT NOT NULL,
    PRIMARY KEY (org_id, name)
);

CREATE TABLE rig_logins (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    hash      TEXT NOT NULL,
    PRIMARY KEY (org_id, device_id)
);
