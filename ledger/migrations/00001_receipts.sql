-- +goose Up

-- One row for a batch's key K, and one for each action K/i that began.
CREATE TABLE receipts (
    org_id     TEXT NOT NULL,
    device_id  TEXT NOT NULL,
    key        TEXT NOT NULL,
    command_id TEXT,
    -- 1 while the row is pending, or the rig has yet to answer for it.
    open       INTEGER NOT NULL,
    entry      TEXT NOT NULL,
    UNIQUE (org_id, device_id, key)
) STRICT;
CREATE UNIQUE INDEX receipts_by_command ON receipts (command_id) WHERE command_id IS NOT NULL;
CREATE INDEX receipts_open ON receipts (open) WHERE open = 1;

CREATE TABLE devices (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    last_seq  INTEGER NOT NULL,
    PRIMARY KEY (org_id, device_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE frames (
    org_id    TEXT NOT NULL,
    device_id TEXT NOT NULL,
    frame_id  TEXT NOT NULL,
    -- Rises with each frame that is issued for the device.
    serial    INTEGER NOT NULL,
    PRIMARY KEY (org_id, device_id, frame_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX frames_by_age ON frames (org_id, device_id, serial);

CREATE TABLE api_keys (
    name   TEXT PRIMARY KEY,
    org_id TEXT NOT NULL,
    sha256 BLOB NOT NULL UNIQUE
) STRICT;
