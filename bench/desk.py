"""A scratch home with collabd installed and fake sessions, for work that needs no real engine."""

import json
import os
import subprocess
import sys
import time
import uuid

from bench import timing
from collab.host.hooks import Event, Hook
from collab.model.mail import SCRIPT, Address, Draft
from collab.places import Places
from collab.store import messages, open_store, signals
from tests.fakehost import PASSWORD, FakeSession, write_pid_file


class Desk:
    def __init__(self, root, workers=5):
        self.home, self.workspace = root / ".workbuddy", root / "shop"
        for folder in (self.home, self.workspace, root / "config"):
            folder.mkdir(parents=True)
        (root / "config" / "config.toml").write_text(
            "[brakes]\nqueue = 1000000\nwakeups_per_day = 1000000\n[notify]\ndesktop = false\n"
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
        """100,000 finished messages, 2,000 old transcripts, 200 stale pid files and a 500 MB transcript."""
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
        for number in range(2000 * scale):
            old = FakeSession(self.home, self.workspace)
            old.turn("an old chat " * 50)
            folder = self.home / "projects" / f"task-{number // 4}"
            folder.mkdir(exist_ok=True)
            old.transcript.rename(folder / old.transcript.name)
        for pid in range(4_000_000, 4_000_000 + 200 * scale):
            write_pid_file(self.home, pid, "http://127.0.0.1:9", self.workspace, session=str(uuid.uuid4()))
        line = json.dumps({"type": "function_call_result", "output": "x" * 10_000}).encode() + b"\n"
        for _ in range(50):
            self.main.append(line * 1000)
        self.main.says()
