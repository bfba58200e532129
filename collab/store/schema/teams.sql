-- When each title became a claim on a role. `role` is '' once the title has stopped being one.
CREATE TABLE claims (
    session   TEXT PRIMARY KEY,
    role      TEXT NOT NULL,
    at        REAL NOT NULL,
    set_aside INTEGER NOT NULL
);

-- Who was main, when and why.
CREATE TABLE mains (
    team     TEXT NOT NULL,
    session  TEXT NOT NULL,
    title    TEXT NOT NULL,
    source   TEXT NOT NULL,
    previous TEXT,
    at       REAL NOT NULL
);
CREATE INDEX mains_by_team ON mains (team);

-- The last tick's view of every role, so that `send` can check a name without looking at the host.
CREATE TABLE roster (
    team      TEXT NOT NULL,
    team_name TEXT NOT NULL,
    role      TEXT NOT NULL,
    name      TEXT NOT NULL,
    session   TEXT,
    pid       INTEGER
);

CREATE TABLE alerts (
    serial     INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    cause      TEXT NOT NULL,
    level      TEXT NOT NULL,
    team       TEXT NOT NULL,
    session    TEXT,
    text       TEXT NOT NULL,
    -- A standing alert is cleared by the tick when its cause is gone; any other, by a person.
    standing   INTEGER NOT NULL,
    raised_at  REAL NOT NULL,
    dismissed  INTEGER NOT NULL DEFAULT 0,
    cleared_at REAL
);
CREATE UNIQUE INDEX one_alert_per_cause ON alerts (kind, cause) WHERE cleared_at IS NULL;

CREATE TABLE facts (
    name  TEXT PRIMARY KEY,
    value REAL NOT NULL
) WITHOUT ROWID;
