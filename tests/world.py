"""A scratch host home with fake sessions, collabd run in this process, and a clock that tests move."""

import contextlib
import io
import json
import os
import sqlite3
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from collab import cli
from collab.clock.lock import once
from collab.hook import answers
from collab.host.hooks import Event, Hook
from collab.places import Places, config_file
from collab.store import open_store, signals
from collab.tick import Tick
from tests.fakehost import PASSWORD, FakeEngine, FakeSession


class World:
    def __init__(self, root, monkeypatch):
        self.root = root.resolve()
        self.home, self.workspace = self.root / "home", self.root / "shop"
        self.home.mkdir()
        self.workspace.mkdir()
        self.places = Places(str(self.home))
        self.roles_file = Path(self.places.roles)
        self._ahead, real_time = 0.0, time.time
        monkeypatch.setattr(time, "time", lambda: real_time() + self._ahead)
        monkeypatch.setenv("COLLABD_HOME", str(self.home))
        monkeypatch.chdir(self.workspace)
        self.configure("")

    def __enter__(self):
        self.db = open_store(self.places)
        return self

    def __exit__(self, *exc_info):
        self.db.close()
        for engine in list(FakeEngine.running):
            engine.kill()

    def passes(self, seconds):
        self._ahead += seconds

    def configure(self, toml):
        file = Path(config_file())
        file.parent.mkdir(exist_ok=True)
        file.write_text(
            toml if "[notify]" in toml else f"{toml}\n[notify]\ndesktop = false\n", encoding="utf-8"
        )

    def session(self, title=None, cwd=None, open=True, **options):
        """Each is created a little later than the one before."""
        self.passes(0.05)
        session = FakeSession(self.home, cwd or self.workspace)
        if title:
            session.rename(title)
        if open:
            session.open(**options)
            self.hook("FileChanged", session)
            if not options.get("gateway", True):
                self.hook("SessionStart", session)
        return session

    def register(self, **roles):
        team = {"workspace": str(self.workspace), "roles": {role: one.id for role, one in roles.items()}}
        self.roles_file.write_text(json.dumps({"version": 1, "teams": {"shop": team}}), encoding="utf-8")

    def registered(self):
        return json.loads(self.roles_file.read_bytes())["teams"]["shop"]["roles"]

    def desktop(self, session, **columns):
        """Add or change the session's row in the desktop app's database."""
        with contextlib.closing(sqlite3.connect(self.home / "workbuddy.db")) as db, db:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute(
                "CREATE TABLE IF NOT EXISTS sessions (title, id PRIMARY KEY, status, custom_title, cwd,"
                " created_at, deleted_at, is_background_automation)"
            )
            row = (session.id, str(session.cwd), time.time() * 1000)
            db.execute("INSERT OR IGNORE INTO sessions (id, cwd, created_at) VALUES (?, ?, ?)", row)
            for name, value in columns.items():
                db.execute(f"UPDATE sessions SET {name} = ? WHERE id = ?", (value, session.id))

    def hook(self, event, session, **fields):
        """Leave a hook's evidence, with no tick."""
        self.passes(0.01)
        signals.record(self.db, self._hook(event, session, fields), session.engine.pid, time.time())

    def answer(self, event, session, **fields):
        """What a synchronous hook says to the host."""
        self.passes(0.01)
        with mock.patch("collab.processes.engine_above", return_value=session.engine.pid):
            return answers.answer(self.places, self.db, self._hook(event, session, fields))

    def tick(self, password=PASSWORD):
        """One round, as a hook with the password makes it. Returns the last plan."""
        with mock.patch.dict(os.environ, {"CODEBUDDY_GATEWAY_PASSWORD": password or ""}):
            return once(Tick(self.places, self.db), ring=False)

    def run(self, *argv, session=None, stdin=b"", cwd=None, password=None):
        """Run a command as an outside script, or from a session's shell."""
        out, err = io.StringIO(), io.StringIO()
        env = {"CODEBUDDY_SESSION_ID": session.id if session else ""}
        env["CODEBUDDY_GATEWAY_PASSWORD"] = password or (PASSWORD if session else "")
        with (
            mock.patch.dict(os.environ, env),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
            contextlib.chdir(cwd or os.getcwd()),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            code = cli.main([str(word) for word in argv])
        return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())

    def ask(self, *argv, **options):
        done = self.run("--json", *argv, **options)
        assert done.code == 0, done.err
        return json.loads(done.out)

    def send(self, *argv, **options):
        return self.ask("send", *argv, **options)["id"]

    def deliver(self, *argv, **options):
        """Send, tick, and return the trace."""
        message_id = self.send(*argv, **options)
        self.tick()
        return self.trace(message_id)

    def trace(self, message_id):
        return self.ask("trace", message_id)

    def state(self, message_id):
        return self.trace(message_id)["state"]

    def alerts(self, kind=None):
        """No tick lingers here, so the alert that says so is left out unless it is asked for."""
        items = self.ask("inbox", password=PASSWORD)
        return [item for item in items if (item["kind"] == kind if kind else item["kind"] != "no-tick")]

    def stored(self):
        return self.db.execute("SELECT count(*) FROM messages").fetchone()[0]

    def _hook(self, event, session, fields):
        payload = {
            "session_id": session.id,
            "transcript_path": str(session.transcript),
            "cwd": str(session.cwd),
        }
        return Hook(Event(event), payload | {"generation_id": session.request} | fields)
