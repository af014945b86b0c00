-- +goose Up

-- The console's sessions, and the tickets that open them. Each stands in for one API key.
CREATE TABLE passes (
    hash       TEXT PRIMARY KEY,
    key_hash   TEXT NOT NULL,
    expires_ms INTEGER NOT NULL
);
