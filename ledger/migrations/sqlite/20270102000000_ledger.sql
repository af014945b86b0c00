-- +goose Up

-- One row for a batch's key K, and one for each action K/i that began.
-- entry is the receipt, and the other columns are there to find it.
CREATE TABLE receipts (
    id           INTEGER PRIMARY KEY,
    org_id       TEXT NOT NULL,
    device_id    TEXT NOT NULL,
    key          TEXT NOT NULL,
    -- 1 for an action, and 0 for a batch.
    step         INTEGER NOT NULL,
    command_id   TEXT,
    action       TEXT NOT NULL,
    actor        TEXT NOT NULL,
    by_person    INTEGER NOT NULL,
    requested_ms INTEGER NOT NULL,
    status       TEXT NOT NULL,
    -- 1 when the phone felt the action, or may have.
    felt         INTEGER NOT NULL,
    review       INTEGER NOT NULL,
    -- 1 when the action was closed with no word from its rig.
    unanswered   INTEGER NOT NULL,
    entry        TEXT NOT NULL,
    UNIQUE (org_id, device_id, key)
);
CREATE UNIQUE INDEX receipts_by_command ON receipts (command_id) WHERE command_id IS NOT NULL;
CREATE INDEX receipts_by_device ON receipts (org_id, device_id, id) WHERE step = 1;
CREATE INDEX receipts_by_time ON receipts (org_id, requested_ms, id) WHERE step = 1;
CREATE INDEX receipts_in_review ON receipts (org_id, requested_ms, id) WHERE review = 1;
CREATE INDEX receipts_unanswered ON receipts (org_id, device_id) WHERE unanswered = 1;

-- Who is using each phone. Every change raises version.
CREATE TABLE devices (
    org_id        TEXT NOT NULL,
    device_id     TEXT NOT NULL,
    version       INTEGER NOT NULL,
    last_seq      INTEGER NOT NULL,
    -- The running batch's claim and key, or empty.
    claim         TEXT NOT NULL,
    key           TEXT NOT NULL,
    doubtful      INTEGER NOT NULL,
    lease_hash    TEXT NOT NULL,
    lease_ms      INTEGER NOT NULL,
    lease_ends_ms INTEGER NOT NULL,
    fence         INTEGER NOT NULL,
    PRIMARY KEY (org_id, device_id)
) WITHOUT ROWID;

CREATE TABLE frames (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    frame_id  TEXT NOT NULL,
    actor     TEXT NOT NULL,
    -- The id of the phone's last finished action when the actor was given the frame.
    mark      INTEGER NOT NULL,
    -- Rises with each frame that is issued for the phone.
    serial    INTEGER NOT NULL,
    PRIMARY KEY (org_id, device_id, frame_id, actor)
) WITHOUT ROWID;
CREATE INDEX frames_by_age ON frames (org_id, device_id, serial);

-- The ledger processes that count as alive.
CREATE TABLE ledgers (
    boot_id      TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    secret_check TEXT NOT NULL,
    beats        INTEGER NOT NULL
);

CREATE TABLE api_keys (
    org_id     TEXT NOT NULL,
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    scopes     TEXT NOT NULL,
    rate       INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    revoked    INTEGER NOT NULL,
    PRIMARY KEY (org_id, name)
);

CREATE TABLE rig_logins (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    hash      TEXT NOT NULL,
    PRIMARY KEY (org_id, device_id)
);
