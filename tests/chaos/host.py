"""A host whose gateways misbehave, and which knows who really held each role at each moment."""

import math
import os
import re
import threading
import time
from collections import Counter

from tests.fakehost import FakeSession

LETTER = re.compile(r"letter-(\w+)-\d+-\d+\.")
_SIGNATURE = re.compile(r"tick (\d+) looked ([\d.]+)$")
# The grace period rests on this: a host that answers takes a request within it, or never.
_LONGEST_DELAY_SECONDS = 80
# What the gateway does with the text, and what it answers.
MANNERS = {
    "honest": ("takes", 200),
    "takes, then hangs": ("takes", "hang"),
    "takes, then resets": ("takes", "reset"),
    "takes, but says 500": ("takes", 500),
    "takes, and its tick is killed": ("takes", "kill"),
    "takes late": ("delays", 200),
    "drops, but says delivered": ("drops", 200),
    "drops, and hangs": ("drops", "hang"),
    "drops, and resets": ("drops", "reset"),
    "refuses": ("drops", 409),
}


class Chat(FakeSession):
    def __init__(self, world, role):
        super().__init__(world.home, world.workspace)
        self.role, self.holds_until = role, math.inf
        self.busy, self.held, self.delayed = False, [], []

    @property
    def is_open(self):
        return not self.engine.ended.is_set()


class Host:
    """`lock` is held for every change, and for each step of the clock."""

    def __init__(self, world, dice, fire, kill_tick):
        self._world, self._dice, self._fire, self._kill_tick = world, dice, fire, kill_tick
        self.lock = threading.RLock()
        self.chats, self.holders = [], {}
        self.counts, self.misdirected = Counter(), []
        self.calm = False

    def open_chats(self):
        return [chat for chat in self.chats if chat.is_open]

    def hand_over(self, role):
        """The last holder stays open, so that mail could still go astray."""
        old, new = self.holders.get(role), Chat(self._world, role)
        for chat in self.open_chats():
            if chat.role == role and chat is not old:
                chat.close()
        new.rename("[主控]" if role == "main" else f"[协作]-{role}")
        if old:
            old.holds_until = time.time()
            self.counts["handovers"] += 1
        self.holders[role] = new
        self.chats.append(new)
        self._open(new)

    def crash(self, chat):
        chat.close()
        self.counts["engines killed"] += 1
        chat.busy, chat.held, chat.delayed = False, [], []
        chat.turn("are you back?")
        self._open(chat)

    def begin_turn(self, chat):
        if not chat.busy:
            chat.busy = True
            chat.user("carry on")
            chat.calls()
            self.counts["long turns"] += 1

    def advance(self):
        for chat in self.open_chats():
            while chat.delayed and chat.delayed[0][0] <= time.time():
                chat.held.append(chat.delayed.pop(0)[1])
            if chat.busy and self._dice.random() < 0.05:
                chat.busy = False
                chat.says()
                self._fire("Stop", chat)
            self._take_held(chat)

    def _open(self, chat):
        # Until `on_reply` is replaced, a request would get past the oracle.
        engine = chat.open(gateway=False).engine
        engine.on_reply = lambda text: self._reply(chat, engine, text)
        draft = engine.pid_file.with_suffix(".new")
        draft.parent.mkdir(exist_ok=True)
        draft.write_text(f'{{"endpoint": "{engine.endpoint}"}}')
        os.utime(draft, (time.time(), time.time()))
        draft.replace(engine.pid_file)
        self._fire("SessionStart", chat)

    def _reply(self, chat, engine, text):
        tick, looked_at = _SIGNATURE.search(text).groups()
        with self.lock:
            self._judge(chat, text, float(looked_at))
            deadline = float(looked_at) + _LONGEST_DELAY_SECONDS
            self.counts["requests too old to take"] += (is_stale := time.time() > deadline)
            if engine.ended.is_set() or is_stale:
                return "reset"
            manner = "honest" if self.calm or self._dice.random() < 0.75 else self._dice.choice([*MANNERS])
            self.counts[f"gateway: {manner}"] += 1
            deed, answer = MANNERS[manner]
            if deed == "delays":
                chat.delayed = sorted([*chat.delayed, (deadline - 10, text)])
            elif deed == "takes":
                chat.held.append(text)
                self._take_held(chat)
            return self._kill_tick(int(tick)) if answer == "kill" else answer

    def _judge(self, chat, text, looked_at):
        for letter in LETTER.finditer(text):
            if letter[1] != chat.role or chat.holds_until < looked_at:
                self.misdirected.append(letter[0])

    def _take_held(self, chat):
        if chat.held and not chat.busy:
            chat.turn("\n".join(chat.held))
            chat.held = []
            if self._dice.random() < 0.1:
                self._fire("Stop", chat)
