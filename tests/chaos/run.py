"""The driver: it plays the host, the user and bad luck, then counts what the transcripts hold."""

import contextlib
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from collab import tickers
from collab.store import messages
from collab.store.checks import faults
from tests.chaos.clock import Clock
from tests.chaos.hook import FIRST_CODE, STEPS
from tests.chaos.host import LETTER, Host
from tests.chaos.sender import ROLES
from tests.fakehost import PASSWORD
from tests.world import World

SENDERS = 8
_BEAT_SECONDS = 0.05
_MAX_HOOKS = 4
# Only a run that has failed waits this long for anything to move.
_STUCK_SECONDS = 180
_REPOSITORY = Path(__file__).parents[2]


def run(root, count, seed, beats_between_kills):
    """The seed fixes the dice. The processes still race differently each time."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("CODEBUDDY_", "WORKBUDDY_"))]:
            patch.delenv(name)
        patch.setenv("COLLABD_CONFIG_DIR", str(root / "config"))
        patch.setenv("COLLABD_DATA_DIR", str(root / "data"))
        patch.setenv("PYTHONPATH", str(_REPOSITORY), prepend=os.pathsep)
        with World(root, patch) as world, contextlib.closing(Run(world, seed, beats_between_kills)) as chaos:
            world.configure("[brakes]\nwakeups_per_day = 1000000\nqueue = 1000000")
            chaos.clock.install(patch.setattr)
            return chaos.play(count)


class Run:
    def __init__(self, world, seed, beats_between_kills):
        self.world, self.dice, self.clock = world, random.Random(seed), Clock(world.root)
        self.host = Host(world, self.dice, self.fire, self.kill_tick)
        self.hooks, self.senders, self.extra = [], [], []
        self.kills, self.killed, self.crashes = Counter(), set(), []
        self.beats_between_kills, self.next_step, self.arm_in = beats_between_kills, 0, 1
        self.armed = world.root / "armed"
        self.armed.write_text("")
        self.last_ring, self.event_due = b"", False

    def play(self, count):
        began = time.monotonic()
        with self.host.lock:
            for role in ROLES:
                self.host.hand_over(role)
        self.senders = [self.start("sender", number, count // SENDERS) for number in range(SENDERS)]
        self.beat_while(self.is_unfinished, self.make_trouble)
        self.host.calm = True
        self.armed.write_text("")
        self.beat_while(lambda: messages.any_pending(self.world.db) or self.is_unproved(), lambda: None)
        return self.tally() | {"seconds": round(time.monotonic() - began)}

    def close(self):
        try:
            tickers.retire(self.world.places)
        finally:
            for process in self.hooks + self.senders:
                process.kill()
                process.wait()

    def is_unfinished(self):
        return self.next_step < len(STEPS) or any(sender.poll() is None for sender in self.senders)

    def is_unproved(self):
        return any(message.state == "seen" for message in messages.open_messages(self.world.db))

    def beat_while(self, condition, trouble):
        progress, moved_at = None, time.monotonic()
        while condition():
            with self.host.lock:
                self.clock.step()
                self.host.advance()
                self.reap()
                self.answer_doorbell()
                trouble()
            running = sum(sender.poll() is None for sender in self.senders)
            now = (self.next_step, running, self.host.calm and len(messages.open_messages(self.world.db)))
            if now != progress:
                progress, moved_at = now, time.monotonic()
            assert time.monotonic() - moved_at < _STUCK_SECONDS, self.describe_stall()
            # On a slow machine the clock would outrun every tick.
            time.sleep(_BEAT_SECONDS * min(1 + self.host.counts["requests too old to take"] / 2, 10))

    def describe_stall(self):
        waiting = Counter((m.state, m.reason) for m in messages.open_messages(self.world.db))
        return f"stuck before {STEPS[self.next_step % len(STEPS)]} with {len(self.hooks)} hooks: {waiting}"

    def make_trouble(self):
        dice, host = self.dice, self.host
        self.arm_in -= 1
        if self.arm_in == 0:
            self.armed.write_text(str(self.next_step % len(STEPS)))
        if dice.random() < 0.015:
            host.hand_over(dice.choice(["main", *ROLES]))
        if dice.random() < 0.005:
            host.crash(dice.choice(host.open_chats()))
        if dice.random() < 0.02:
            host.begin_turn(dice.choice(host.open_chats()))
        if self.hooks and dice.random() < 0.01:
            self.kill_tick(dice.choice(self.hooks).pid, "at random")
        if dice.random() < 0.2 and all(sender.poll() is not None for sender in self.senders):
            self.send_one_more()

    def send_one_more(self):
        """Steps that no tick has died at yet need mail to be reached."""
        role = self.dice.choice(ROLES)
        self.extra.append(self.world.send(role, f"letter-{role}-{SENDERS}-{len(self.extra)}."))

    def start(self, module, *words, stdin=b"", **env):
        # A Windows virtualenv's python.exe is a stub, whose pid is not the tick's.
        python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
        env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(_REPOSITORY), *sys.path]), **env}
        command = [python, "-m", f"tests.chaos.{module}", str(self.world.root), *map(str, words)]
        name = f"{module}-{words[0]}" if module == "sender" else module
        with (self.world.root / f"{name}.out").open("ab") as out:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=out, env=env)
        with contextlib.suppress(OSError), process.stdin:
            process.stdin.write(stdin)
        return process

    def fire(self, event, chat):
        """With too many hooks running the event is lost, as the host's sometimes are."""
        if len(self.hooks) >= _MAX_HOOKS:
            return False
        payload = {
            "session_id": chat.id,
            "transcript_path": str(chat.transcript),
            "generation_id": chat.request,
        }
        options = {"stdin": json.dumps(payload).encode(), "CODEBUDDY_GATEWAY_PASSWORD": PASSWORD}
        self.hooks.append(self.start("hook", chat.engine.pid, event, **options))
        return True

    def answer_doorbell(self):
        """Nothing but a ring, a turn or a death starts a tick, so a missed wake-up stalls the run."""
        bell = Path(self.world.places.doorbell, "ring")
        ring = bell.read_bytes() if bell.exists() else b""
        due = ring != self.last_ring or self.event_due
        if due and self.fire("FileChanged", self.dice.choice(self.host.open_chats())):
            self.last_ring, self.event_due = ring, False

    def kill_tick(self, pid, how="while its POST was being taken"):
        for process in self.hooks:
            if process.pid == pid and process.poll() is None:
                process.kill()
                self.killed.add(process)
                self.kills[how] += 1

    def reap(self):
        for process in [process for process in self.hooks if process.poll() is not None]:
            self.hooks.remove(process)
            self.event_due |= process.returncode != 0
            step = process.returncode - FIRST_CODE
            if 0 <= step < len(STEPS):
                self.kills[" ".join(STEPS[step])] += 1
                if step == self.next_step % len(STEPS):
                    self.next_step, self.arm_in = self.next_step + 1, self.beats_between_kills
                    self.armed.write_text("")
            elif process.returncode and process not in self.killed:
                raise AssertionError((self.world.root / "hook.out").read_text("utf-8", "replace"))

    def accepted(self):
        outputs = (self.world.root / f"sender-{number}.out" for number in range(SENDERS))
        lines = [line for file in outputs for line in file.read_text(encoding="utf-8").splitlines()]
        self.crashes += [line for line in lines if not line.startswith("{")]
        return {*self.extra, *(json.loads(line)["id"] for line in lines if line.startswith("{"))}

    def tally(self):
        db, log = self.world.db, Path(self.world.places.log)
        texts = (chat.transcript.read_text(encoding="utf-8") for chat in self.host.chats)
        copies = Counter(letter[0] for text in texts for letter in LETTER.finditer(text))
        sent = [messages.get(db, message_id) for message_id in self.accepted()]
        outcomes = Counter((message.state, copies[messages.body(db, message)]) for message in sent)
        dead = outcomes["dead", 0] if self.world.alerts("dead-letter") else 0
        return {
            "accepted": len(sent),
            "handled once": outcomes["handled", 1],
            "dead, with an alert": dead,
            "lost": sum(count for (_, seen), count in outcomes.items() if not seen) - dead,
            "misdirected": len(self.host.misdirected),
            "seen twice": sum(count > 1 for count in copies.values()),
            "sent again": sum(message.losses > 0 for message in sent),
            "errors": self.crashes
            + faults(db)
            + (log.read_text("utf-8").splitlines() if log.exists() else []),
            "ticks killed": dict(self.kills),
            "host": dict(sorted(self.host.counts.items())),
        }


def is_clean(figures):
    accounted_for = figures["handled once"] + figures["dead, with an alert"] == figures["accepted"]
    return accounted_for and not any(
        figures[name] for name in ("lost", "misdirected", "seen twice", "errors")
    )
