-- `spec` says when and for whom. A job's command is not here: see schedule/grants.py.
CREATE TABLE jobs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    team    TEXT NOT NULL,
    name    TEXT NOT NULL,
    spec    BLOB NOT NULL,
    -- NULL once no slot is left.
    next_at REAL,
    fired   INTEGER NOT NULL DEFAULT 0,
    paused  INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_job_per_name ON jobs (team, name) WHERE NOT removed;
CREATE INDEX live_jobs ON jobs (next_at) WHERE next_at IS NOT NULL;

-- What each watch saw last, and what its latest report compared that with.
CREATE TABLE sights (
    job  INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    text TEXT NOT NULL,
    base TEXT
);

-- `job` is NULL for `collabd run`.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    job        INTEGER REFERENCES jobs,
    team       TEXT NOT NULL,
    role       TEXT,
    session    TEXT,
    name       TEXT NOT NULL,
    slot       REAL NOT NULL,
    state      TEXT NOT NULL,
    missed     INTEGER NOT NULL,
    key        TEXT,
    due_at     REAL,
    tries      INTEGER NOT NULL,
    pid        INTEGER,
    child      INTEGER,
    child_since REAL,
    started_at REAL,
    ended_at   REAL,
    message    TEXT,
    faulty     INTEGER NOT NULL,
    detail     TEXT
);
CREATE INDEX open_runs ON runs (id) WHERE ended_at IS NULL;
CREATE INDEX runs_by_job ON runs (job);
CREATE INDEX runs_by_slot ON runs (slot);
CREATE INDEX runs_by_message ON runs (message) WHERE message IS NOT NULL;
CREATE UNIQUE INDEX one_run_per_key ON runs (key, team) WHERE key IS NOT NULL;

CREATE TABLE approvals (
    id         TEXT PRIMARY KEY,
    team       TEXT NOT NULL,
    role       TEXT,
    session    TEXT,
    asker      TEXT NOT NULL,
    action     TEXT NOT NULL,
    run        INTEGER,
    state      TEXT NOT NULL,
    asked_at   REAL NOT NULL,
    expires_at REAL NOT NULL,
    decided_at REAL,
    -- The session in which it was decided, or NULL for a terminal.
    decided_in TEXT
);
CREATE INDEX asked_approvals ON approvals (asked_at) WHERE state = 'asked';

-- Teams whose work is finished, so that their pulses wake no one.
CREATE TABLE pulse_stops (
    team TEXT PRIMARY KEY,
    at   REAL NOT NULL
) WITHOUT ROWID;

-- Sessions whose latest pulse was refused.
CREATE TABLE pulse_refusals (
    session TEXT PRIMARY KEY,
    team    TEXT NOT NULL,
    at      REAL NOT NULL
) WITHOUT ROWID;

-- What became of each inbox item on each channel. `channel` is a checksum, never a URL.
CREATE TABLE pushes (
    serial   INTEGER NOT NULL,
    channel  TEXT NOT NULL,
    item     TEXT NOT NULL,
    level    TEXT NOT NULL,
    outcome  TEXT NOT NULL,
    at       REAL NOT NULL,
    attempts INTEGER NOT NULL,
    PRIMARY KEY (serial, channel)
) WITHOUT ROWID;
CREATE INDEX pushes_by_time ON pushes (at);
