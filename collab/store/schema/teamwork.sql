CREATE TABLE tasks (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    team       TEXT NOT NULL,
    title      TEXT NOT NULL,
    detail     TEXT NOT NULL,
    owner      TEXT,
    -- The session that took it.
    session    TEXT,
    state      TEXT NOT NULL DEFAULT 'pending',
    -- The evidence for `done`, or the reason for `blocked` or for being reopened.
    remark     TEXT NOT NULL DEFAULT '',
    version    INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL,
    changed_at REAL NOT NULL
);
CREATE INDEX open_tasks ON tasks (team) WHERE state NOT IN ('accepted', 'cancelled');

CREATE TABLE needs (
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    need INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    PRIMARY KEY (task, need)
) WITHOUT ROWID;
CREATE INDEX needed_by ON needs (need);

-- The latest request for a new session in each role.
CREATE TABLE dispatches (
    team      TEXT NOT NULL,
    role      TEXT NOT NULL,
    starts_at REAL NOT NULL,
    previous  TEXT,
    session   TEXT,
    PRIMARY KEY (team, role)
);

CREATE TABLE handover_notes (
    team    TEXT PRIMARY KEY,
    session TEXT,
    text    TEXT NOT NULL,
    at      REAL NOT NULL
);

CREATE TABLE leases (
    team       TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    holder     TEXT NOT NULL,
    expires_at REAL NOT NULL,
    PRIMARY KEY (team, pattern)
);
