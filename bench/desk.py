"""A scratch home with collabd installed and fake sessions, for work that needs no real engine."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import time
import uuid

from bench import timing
from collab.host.hooks import Event, Hook
from collab.model.jobs import Spec, Timing
from collab.model.mail import SCRIPT, Address, Draft
from collab.places import Places
from collab.store import jobs, leases, messages, open_store, signals, tasks
from tests.fakehost import PASSWORD, FakeSession, write_pid_file


class Desk:
    def __init__(self, root, workers=5):
        self.home, self.workspace = root / ".workbuddy", root / "shop"
        for folder in (self.home, self.workspace, root / "config"):
            folder.mkdir(parents=True)
        (root / "config" / "config.toml").write_text(
            "[brakes]\nwakeups_per_day = 1000000\n[notify]\ndesktop = false\n"
        )
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root), "COLLABD_CONFIG_DIR": str(root / "config")}
        self.env |= {"COLLABD_DATA_DIR": str(root / "data"), "CODEBUDDY_GATEWAY_PASSWORD": PASSWORD}
        subprocess.run(
            [sys.executable, "-m", "collab", "install"], env=self.env, check=True, capture_output=True
        )
        [self.launcher] = (root / "data").glob("*/bin/collabd")
        self.places = Places(str(self.home))
        self.db = open_store(self.places)
        self.main = self.session("[主控]")
        self.workers = [self.session(f"[协作]-w{number}") for number in range(workers)]
        self.run("--tick")

    def session(self, title=None):
        session = FakeSession(self.home, self.workspace)
        if title:
            session.rename(title)
        signals.record(self.db, Hook(Event.FILE_CHANGED, {}), session.open().engine.pid, time.time())
        return session

    def run(self, *argv, session=None):
        env = self.env | ({"CODEBUDDY_SESSION_ID": session.id} if session else {})
        return timing.run([self.launcher, *argv], env, self.workspace)

    def ask(self, *argv):
        return json.loads(
            subprocess.check_output([self.launcher, *argv, "--json"], env=self.env, cwd=self.workspace)
        )

    def hook_lines(self, event):
        groups = json.loads((self.home / "settings.json").read_bytes())["hooks"].get(event, [])
        return [hook["command"] for group in groups for hook in group["hooks"]]

    def payload(self, session):
        fields = {
            "session_id": session.id,
            "transcript_path": str(session.transcript),
            "cwd": str(self.workspace),
        }
        return json.dumps(fields).encode()

    def hooks(self, event, session):
        """The summed cost of every hook that we have on the event."""
        costs = [
            timing.run(["bash", "-c", line], self.env, stdin=self.payload(session))
            for line in self.hook_lines(event)
        ]
        return timing.Cost(*map(sum, zip(timing.Cost(0), *costs, strict=True)))

    def grow_old(self, scale=1):
        """100,000 finished messages, 2,000 old chats, 200 stale pid files and a 500 MB transcript."""
        to, now = Address(str(self.workspace.resolve()), "main", None), time.time()
        with self.db:
            for number in range(100_000 * scale):
                messages.add(
                    self.db, Draft(to, f"report {number}: " + "tests pass. " * 20, SCRIPT), now - 86400
                )
            self.db.execute("UPDATE messages SET state = 'handled', open = 0, session = ?", (self.main.id,))
            self.db.execute(
                "INSERT INTO events SELECT seq, created_at, state, session, NULL, NULL FROM messages"
            )
        listed = [(one.id, str(one.cwd), "", None) for one in (self.main, *self.workers)]
        for number in range(2000 * scale):
            old = FakeSession(self.home, self.workspace)
            listed.append(
                (old.id, str(self.workspace), f"聊天 {number}", None if number % 10 else "改过的标题")
            )
            old.turn("an old chat " * 50)
            folder = self.home / "projects" / f"task-{number // 4}"
            folder.mkdir(exist_ok=True)
            old.transcript.rename(folder / old.transcript.name)
        with contextlib.closing(sqlite3.connect(self.home / "workbuddy.db")) as app, app:
            app.execute(
                "CREATE TABLE sessions (id PRIMARY KEY, cwd, title, custom_title, created_at DEFAULT 1)"
            )
            app.executemany("INSERT INTO sessions (id, cwd, title, custom_title) VALUES (?, ?, ?, ?)", listed)
        for pid in range(4_000_000, 4_000_000 + 200 * scale):
            write_pid_file(self.home, pid, "http://127.0.0.1:9", self.workspace, session=str(uuid.uuid4()))
        line = json.dumps({"type": "function_call_result", "output": "x" * 10_000}).encode() + b"\n"
        for _ in range(50):
            self.main.append(line * 1000)
        self.main.says()

    def grow_busy(self, scale=1):
        """Open work: 90 messages held for a closed worker, 90 tasks, 90 leases and 19 jobs."""
        team, now = str(self.workspace.resolve()), time.time()
        self.workers.pop().close()
        away = Address(team, f"w{len(self.workers)}", None)
        with self.db:
            for number in range(90 * scale):
                messages.add(self.db, Draft(away, f"note {number}", SCRIPT), now)
                task = tasks.add(self.db, team, f"Task {number}", "", f"w{number % 4}", now)
                tasks.add_needs(self.db, task, [task - 1] if number % 5 else [])
                leases.save(self.db, leases.Lease(team, f"{team}/src/{number}/*.py", "w1", now + 3600))
            for number in range(19 * scale):
                jobs.add(
                    self.db, Spec(name=f"j{number}", to=away, timing=Timing(now + 3600, 3600), text="Look.")
                )
