-- How far each transcript has been read. A cache: any row can be made again from the file.
CREATE TABLE readings (
    session TEXT PRIMARY KEY,
    stamp   TEXT NOT NULL,
    marked  INTEGER NOT NULL,
    folder  TEXT NOT NULL,
    offset  INTEGER NOT NULL,
    reading BLOB NOT NULL
);
CREATE INDEX stamps ON readings (session, stamp, marked);

-- What hooks have said about each session.
CREATE TABLE signals (
    session      TEXT PRIMARY KEY,
    pid          INTEGER,
    port         INTEGER,
    named_at     REAL NOT NULL,
    cwd          TEXT NOT NULL DEFAULT '',
    started_at   REAL NOT NULL DEFAULT 0,
    prompted_at  REAL NOT NULL DEFAULT 0,
    stopped_at   REAL NOT NULL DEFAULT 0,
    stops        TEXT NOT NULL DEFAULT '',
    background   INTEGER NOT NULL DEFAULT 0,
    asking_at    REAL NOT NULL DEFAULT 0,
    asking       TEXT NOT NULL DEFAULT '',
    heir         TEXT
);
CREATE INDEX signals_by_pid ON signals (pid) WHERE pid IS NOT NULL;
CREATE INDEX heirs ON signals (heir) WHERE heir IS NOT NULL;

CREATE TABLE firings (
    event TEXT NOT NULL,
    pid   INTEGER NOT NULL,
    at    REAL NOT NULL,
    PRIMARY KEY (event, pid)
) WITHOUT ROWID;

-- The last answer of each engine's gateway.
CREATE TABLE probes (
    pid     INTEGER PRIMARY KEY,
    at      REAL NOT NULL,
    gateway TEXT NOT NULL,
    guarded INTEGER NOT NULL,
    live    TEXT
);

-- An earlier size of each watched file, from which its growth is worked out.
CREATE TABLE sizes (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    at   REAL NOT NULL,
    rate REAL NOT NULL
);

-- Hook ticks that linger or stand by: at most one for each engine process.
CREATE TABLE tickers (
    engine INTEGER PRIMARY KEY,
    pid    INTEGER NOT NULL,
    since  REAL NOT NULL
);

CREATE TABLE waiters (
    session    TEXT PRIMARY KEY,
    started_at REAL NOT NULL DEFAULT 0,
    called_at  REAL NOT NULL DEFAULT 0
);
