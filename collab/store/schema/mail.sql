CREATE TABLE messages (
    seq            INTEGER PRIMARY KEY AUTOINCREMENT,
    id             TEXT NOT NULL UNIQUE,
    team           TEXT NOT NULL,
    role           TEXT,
    to_session     TEXT,
    origin         TEXT NOT NULL,
    sender_name    TEXT NOT NULL,
    sender_session TEXT,
    sender_team    TEXT,
    sender_role    TEXT,
    kind           TEXT NOT NULL,
    key            TEXT,
    urgent         INTEGER NOT NULL,
    quiet          INTEGER NOT NULL,
    acp            INTEGER NOT NULL,
    length         INTEGER NOT NULL,
    created_at     REAL NOT NULL,
    expires_at     REAL,
    due_at         REAL,
    thread         TEXT,
    reply_to       TEXT,
    state          TEXT NOT NULL DEFAULT 'queued',
    reason         TEXT,
    changed_at     REAL NOT NULL,
    not_before     REAL NOT NULL,
    session        TEXT,
    pid            INTEGER,
    route          TEXT,
    losses         INTEGER NOT NULL DEFAULT 0,
    refusals       INTEGER NOT NULL DEFAULT 0,
    nudges         INTEGER NOT NULL DEFAULT 0,
    alone          INTEGER NOT NULL DEFAULT 0,
    -- 1 until it is acted on; for a question, answered or closed; for a dead letter, retried or cancelled.
    open           INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX open_messages ON messages (team, role, to_session, state) WHERE open;
CREATE UNIQUE INDEX one_message_per_key ON messages (key, team, origin, sender_name) WHERE key IS NOT NULL;
CREATE INDEX replies ON messages (reply_to) WHERE reply_to IS NOT NULL;
CREATE INDEX threads ON messages (thread) WHERE thread IS NOT NULL;

-- Apart from `messages`, so that a change of state does not rewrite megabytes.
CREATE TABLE bodies (
    message INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    text    TEXT NOT NULL
);

CREATE TABLE events (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    at      REAL NOT NULL,
    state   TEXT NOT NULL,
    session TEXT,
    route   TEXT,
    detail  TEXT
);
CREATE INDEX events_by_message ON events (message);

-- One row for each batch that was handed to a session. Budgets count these.
CREATE TABLE wakeups (
    at      REAL NOT NULL,
    team    TEXT NOT NULL,
    session TEXT NOT NULL,
    route   TEXT NOT NULL,
    timer   INTEGER NOT NULL
);
CREATE INDEX wakeups_by_time ON wakeups (at, team, timer);
