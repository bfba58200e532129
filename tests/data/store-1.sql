-- A store in format version 1. Never edit it: every later release must open it.
BEGIN TRANSACTION;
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
INSERT INTO "alerts" VALUES(1,'finding','5097a35c07600ac0','digest','',NULL,'{"$": "{text}", "text": "A finding"}',0,1.79890265985508298867e+09,0,NULL);
INSERT INTO "alerts" VALUES(2,'approval','p-d8ac4f14','alert','/projects/shop','1500eb17-5115-4313-92bd-8e05275ca09d','{"$": "{asker} asks for approval: {action} \u2014 {how}", "asker": "\u540e\u7aef", "action": "Drop orders_old", "how": {"$": "Type \u201capprove {id}\u201d or \u201cdeny {id}\u201d in its session.", "id": "p-d8ac4f14"}}',1,1.79890265986781859404e+09,0,NULL);
INSERT INTO "alerts" VALUES(3,'main-not-live','/projects/shop 53f63fc7-d722-4ca1-8048-930d424bdb1f','alert','/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','{"$": "Mail is held: {reason}.", "reason": {"$": "{session} is not open; open it", "session": "[\u4e3b\u63a7]-\u5546\u57ce (\u2026424bdb1f)"}}',1,1.79890265989091157911e+09,0,NULL);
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
INSERT INTO "approvals" VALUES('p-d8ac4f14','/projects/shop','商城/后端','1500eb17-5115-4313-92bd-8e05275ca09d','后端','Drop orders_old',NULL,'asked',1.79890265985169053074e+09,1.79898905985169053076e+09,NULL,NULL);
CREATE TABLE bodies (
    message INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    text    TEXT NOT NULL
);
INSERT INTO "bodies" VALUES(1,'测试通过');
INSERT INTO "bodies" VALUES(2,'Which port?');
INSERT INTO "bodies" VALUES(3,'ok');
INSERT INTO "bodies" VALUES(4,'t1 is ready for you: Cart API
Run `collabd task take t1`, and end with `collabd task done t1 EVIDENCE`.');
INSERT INTO "bodies" VALUES(5,'Collect the reports.');
INSERT INTO "bodies" VALUES(6,'Still waiting');
CREATE TABLE claims (
    session   TEXT PRIMARY KEY,
    role      TEXT NOT NULL,
    at        REAL NOT NULL,
    set_aside INTEGER NOT NULL
);
INSERT INTO "claims" VALUES('1500eb17-5115-4313-92bd-8e05275ca09d','商城/后端',1.79890265971030116078e+09,0);
INSERT INTO "claims" VALUES('53f63fc7-d722-4ca1-8048-930d424bdb1f','main',1.79890265964647030829e+09,0);
CREATE TABLE dispatches (
    team      TEXT NOT NULL,
    role      TEXT NOT NULL,
    starts_at REAL NOT NULL,
    previous  TEXT,
    session   TEXT,
    PRIMARY KEY (team, role)
);
INSERT INTO "dispatches" VALUES('/projects/shop','测试',1798902780.0,NULL,NULL);
CREATE TABLE events (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    at      REAL NOT NULL,
    state   TEXT NOT NULL,
    session TEXT,
    route   TEXT,
    detail  TEXT
);
INSERT INTO "events" VALUES(1,1.79890265979454064366e+09,'queued',NULL,NULL,'{"$": "it is unknown whether {session} is open, until a gateway has been asked", "session": "[\u4e3b\u63a7]-\u5546\u57ce (\u2026424bdb1f)"}');
INSERT INTO "events" VALUES(1,1.79890265980368375779e+09,'posted','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',NULL);
INSERT INTO "events" VALUES(1,1.79890265980917429919e+09,'seen','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(1,1.79890265980917429919e+09,'handled','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(2,1.79890265981950330737e+09,'posted','1500eb17-5115-4313-92bd-8e05275ca09d','gateway',NULL);
INSERT INTO "events" VALUES(2,1.79890265982436108591e+09,'seen','1500eb17-5115-4313-92bd-8e05275ca09d',NULL,NULL);
INSERT INTO "events" VALUES(2,1.79890265982436108591e+09,'handled','1500eb17-5115-4313-92bd-8e05275ca09d',NULL,NULL);
INSERT INTO "events" VALUES(3,1.79890265982735538486e+09,'posted','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',NULL);
INSERT INTO "events" VALUES(3,1.79890265983167409896e+09,'seen','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(3,1.79890265983167409896e+09,'handled','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(4,1.79890265986945223808e+09,'posted','1500eb17-5115-4313-92bd-8e05275ca09d','gateway',NULL);
INSERT INTO "events" VALUES(5,1.79890265987026977539e+09,'posted','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',NULL);
INSERT INTO "events" VALUES(4,1.79890265987695837021e+09,'seen','1500eb17-5115-4313-92bd-8e05275ca09d',NULL,NULL);
INSERT INTO "events" VALUES(4,1.79890265987695837021e+09,'handled','1500eb17-5115-4313-92bd-8e05275ca09d',NULL,NULL);
INSERT INTO "events" VALUES(5,1.79890265987695837021e+09,'seen','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(5,1.79890265987980198852e+09,'handled','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL,NULL);
INSERT INTO "events" VALUES(6,1.79890265989045500761e+09,'queued',NULL,NULL,'{"$": "{session} is not open; open it", "session": "[\u4e3b\u63a7]-\u5546\u57ce (\u2026424bdb1f)"}');
CREATE TABLE facts (
    name  TEXT PRIMARY KEY,
    value REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO "facts" VALUES('looked_at',1.7989026598895087242e+09);
INSERT INTO "facts" VALUES('settled',0.0);
CREATE TABLE firings (
    event TEXT NOT NULL,
    pid   INTEGER NOT NULL,
    at    REAL NOT NULL,
    PRIMARY KEY (event, pid)
) WITHOUT ROWID;
CREATE TABLE handover_notes (
    team    TEXT PRIMARY KEY,
    session TEXT,
    text    TEXT NOT NULL,
    at      REAL NOT NULL
);
INSERT INTO "handover_notes" VALUES('/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','Payments wait.',1.79890265985356950762e+09);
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
INSERT INTO "jobs" VALUES(1,'/projects/shop','standup',X'7B226E616D65223A227374616E647570222C22746F223A5B222F70726F6A656374732F73686F70222C226D61696E222C6E756C6C5D2C2274696D696E67223A7B226669727374223A313739383933383030302E302C2263726F6E223A22302039202A202A202A222C227A6F6E65223A22417369612F5368616E67686169227D2C2274657874223A22436F6C6C65637420746865207265706F7274732E222C22656E636F64696E67223A227574662D38227D',1798938000.0,0,0,0);
CREATE TABLE leases (
    team       TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    holder     TEXT NOT NULL,
    expires_at REAL NOT NULL,
    PRIMARY KEY (team, pattern)
);
INSERT INTO "leases" VALUES('/projects/shop','/projects/shop/src','后端',1.79890445985733652117e+09);
CREATE TABLE mains (
    team     TEXT NOT NULL,
    session  TEXT NOT NULL,
    title    TEXT NOT NULL,
    source   TEXT NOT NULL,
    previous TEXT,
    at       REAL NOT NULL
);
INSERT INTO "mains" VALUES('/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','[主控]-商城','title',NULL,1.79890265979247856139e+09);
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
INSERT INTO "messages" VALUES(1,'m-b72f9ab3','/projects/shop','main',NULL,'agent','后端','1500eb17-5115-4313-92bd-8e05275ca09d','/projects/shop','商城/后端','note','k1',0,0,0,4,1.79890265978871512417e+09,NULL,NULL,NULL,NULL,'handled',NULL,1.79890265980917429919e+09,0.0,'53f63fc7-d722-4ca1-8048-930d424bdb1f',11386,'gateway',0,0,0,0,0);
INSERT INTO "messages" VALUES(2,'m-a9ad03de','/projects/shop','商城/后端',NULL,'agent','main','53f63fc7-d722-4ca1-8048-930d424bdb1f','/projects/shop','main','question',NULL,0,0,0,11,1.79890265981707787512e+09,NULL,1.7989062598170692921e+09,NULL,NULL,'handled',NULL,1.79890265982436108591e+09,0.0,'1500eb17-5115-4313-92bd-8e05275ca09d',11388,'gateway',0,0,0,0,1);
INSERT INTO "messages" VALUES(3,'m-5c16c422','/projects/shop','main',NULL,'agent','后端','1500eb17-5115-4313-92bd-8e05275ca09d','/projects/shop','商城/后端','provisional','provisional m-a9ad03de 1500eb17-5115-4313-92bd-8e05275ca09d',0,0,0,2,1.79890265982594347001e+09,NULL,NULL,'m-a9ad03de','m-a9ad03de','handled',NULL,1.79890265983167409896e+09,0.0,'53f63fc7-d722-4ca1-8048-930d424bdb1f',11386,'gateway',0,0,0,0,0);
INSERT INTO "messages" VALUES(4,'m-03ec2cfc','/projects/shop','商城/后端',NULL,'collabd','',NULL,NULL,NULL,'note','while t1 0 1500eb17-5115-4313-92bd-8e05275ca09d',0,0,0,103,1.7989026598667385578e+09,NULL,NULL,NULL,NULL,'handled',NULL,1.79890265987695837021e+09,0.0,'1500eb17-5115-4313-92bd-8e05275ca09d',11388,'gateway',0,0,0,0,0);
INSERT INTO "messages" VALUES(5,'m-e1435a25','/projects/shop','main',NULL,'timer','standup',NULL,NULL,NULL,'note','collabd run 1',0,0,0,20,1.79890265986716747282e+09,NULL,NULL,NULL,NULL,'handled',NULL,1.79890265987980198852e+09,0.0,'53f63fc7-d722-4ca1-8048-930d424bdb1f',11386,'gateway',0,0,0,0,0);
INSERT INTO "messages" VALUES(6,'m-5580d543','/projects/shop','main',NULL,'script','',NULL,NULL,NULL,'note',NULL,0,0,0,13,1.79890265988686180115e+09,NULL,NULL,NULL,NULL,'queued','{"$": "{session} is not open; open it", "session": "[\u4e3b\u63a7]-\u5546\u57ce (\u2026424bdb1f)"}',1.79890265988686180115e+09,0.0,NULL,NULL,NULL,0,0,0,0,1);
CREATE TABLE needs (
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    need INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    PRIMARY KEY (task, need)
) WITHOUT ROWID;
INSERT INTO "needs" VALUES(2,1);
CREATE TABLE probes (
    pid     INTEGER PRIMARY KEY,
    at      REAL NOT NULL,
    gateway TEXT NOT NULL,
    guarded INTEGER NOT NULL,
    live    TEXT
);
CREATE TABLE pulse_refusals (
    session TEXT PRIMARY KEY,
    team    TEXT NOT NULL,
    at      REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE pulse_stops (
    team TEXT PRIMARY KEY,
    at   REAL NOT NULL
) WITHOUT ROWID;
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
CREATE TABLE readings (
    session TEXT PRIMARY KEY,
    stamp   TEXT NOT NULL,
    marked  INTEGER NOT NULL,
    folder  TEXT NOT NULL,
    offset  INTEGER NOT NULL,
    reading BLOB NOT NULL
);
CREATE TABLE roster (
    team      TEXT NOT NULL,
    team_name TEXT NOT NULL,
    role      TEXT NOT NULL,
    name      TEXT NOT NULL,
    session   TEXT,
    pid       INTEGER
);
INSERT INTO "roster" VALUES('/projects/shop','shop','main','main','53f63fc7-d722-4ca1-8048-930d424bdb1f',NULL);
INSERT INTO "roster" VALUES('/projects/shop','shop','商城/后端','后端','1500eb17-5115-4313-92bd-8e05275ca09d',11388);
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
INSERT INTO "runs" VALUES(1,1,'/projects/shop','main',NULL,'standup',1.79890265986361694338e+09,'done',0,NULL,NULL,0,NULL,NULL,NULL,1.79890265986716747282e+09,1.79890265988154339788e+09,'m-e1435a25',0,NULL);
CREATE TABLE sights (
    job  INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    text TEXT NOT NULL,
    base TEXT
);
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
CREATE TABLE sizes (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    at   REAL NOT NULL,
    rate REAL NOT NULL
);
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
INSERT INTO "tasks" VALUES(1,'/projects/shop','Cart API','','商城/后端',NULL,'pending','',0,1.79890265983702945704e+09,1.79890265983702945704e+09);
INSERT INTO "tasks" VALUES(2,'/projects/shop','Test it','',NULL,NULL,'pending','',1,1.79890265984046578409e+09,1.79890265984046578409e+09);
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
CREATE TABLE wakeups (
    at      REAL NOT NULL,
    team    TEXT NOT NULL,
    session TEXT NOT NULL,
    route   TEXT NOT NULL,
    timer   INTEGER NOT NULL
);
INSERT INTO "wakeups" VALUES(1.79890265980368375779e+09,'/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',0);
INSERT INTO "wakeups" VALUES(1.79890265981950330737e+09,'/projects/shop','1500eb17-5115-4313-92bd-8e05275ca09d','gateway',0);
INSERT INTO "wakeups" VALUES(1.79890265982735538486e+09,'/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',0);
INSERT INTO "wakeups" VALUES(1.79890265986945223808e+09,'/projects/shop','1500eb17-5115-4313-92bd-8e05275ca09d','gateway',0);
INSERT INTO "wakeups" VALUES(1.79890265987026977539e+09,'/projects/shop','53f63fc7-d722-4ca1-8048-930d424bdb1f','gateway',1);
CREATE INDEX stamps ON readings (session, stamp, marked);
CREATE INDEX signals_by_pid ON signals (pid) WHERE pid IS NOT NULL;
CREATE INDEX heirs ON signals (heir) WHERE heir IS NOT NULL;
CREATE INDEX open_messages ON messages (team, role, to_session, state) WHERE open;
CREATE UNIQUE INDEX one_message_per_key ON messages (key, team, origin, sender_name) WHERE key IS NOT NULL;
CREATE INDEX replies ON messages (reply_to) WHERE reply_to IS NOT NULL;
CREATE INDEX threads ON messages (thread) WHERE thread IS NOT NULL;
CREATE INDEX events_by_message ON events (message);
CREATE INDEX wakeups_by_time ON wakeups (at, team, timer);
CREATE INDEX finished_messages ON messages (state, changed_at) WHERE NOT open;
CREATE UNIQUE INDEX one_job_per_name ON jobs (team, name) WHERE NOT removed;
CREATE INDEX live_jobs ON jobs (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX open_runs ON runs (id) WHERE ended_at IS NULL;
CREATE INDEX runs_by_job ON runs (job);
CREATE INDEX runs_by_slot ON runs (slot);
CREATE INDEX runs_by_message ON runs (message) WHERE message IS NOT NULL;
CREATE UNIQUE INDEX one_run_per_key ON runs (key, team) WHERE key IS NOT NULL;
CREATE INDEX asked_approvals ON approvals (asked_at) WHERE state = 'asked';
CREATE INDEX pushes_by_time ON pushes (at);
CREATE INDEX mains_by_team ON mains (team);
CREATE UNIQUE INDEX one_alert_per_cause ON alerts (kind, cause) WHERE cleared_at IS NULL;
CREATE INDEX open_tasks ON tasks (team) WHERE state NOT IN ('accepted', 'cancelled');
CREATE INDEX needed_by ON needs (need);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',6);
INSERT INTO "sqlite_sequence" VALUES('tasks',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
INSERT INTO "sqlite_sequence" VALUES('alerts',4);
INSERT INTO "sqlite_sequence" VALUES('runs',1);
COMMIT;
PRAGMA user_version = 1;
