"""Guarantees 1 to 4 under any order of events, judged by an oracle that shares no code with the decisions.

The store, the transcripts and the tick are real. Processes, gateways and the clock are simulated, so that a
run is quick and takes the same steps every time.
"""

import contextlib
import itertools
import os
import re
import threading
import time
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from collab.host.engines import Gateway, Probe
from collab.host.gateway import Outcome
from collab.store import messages
from tests.fakehost import FakeSession, write_pid_file
from tests.world import World

EXAMPLES = int(os.environ.get("COLLABD_EXAMPLES", 30 if os.name == "nt" else 150))
GRACE_SECONDS = 60
CLAIMS = ("[主控] 商城", "【主控】已交接", "[Main] shop")
TITLES = (*CLAIMS, "讨论[主控]命名", "[协作]-后端")
BODY = re.compile(r"letter-\d+\.")

picks = st.integers(0, 5)
fates = st.sampled_from(["prompt", "prompt", "lost", "late", "twice"])
manners = st.sampled_from(["honest", "lies", "times out", "resets", "unreached", "quota", "slow turn"])


class Oracle:
    """Who is main, from what the user did. The claimants are kept oldest first."""

    def __init__(self):
        self.claimants, self.titles, self.registered = [], {}, None

    def renamed(self, session, title):
        renewed = title in CLAIMS and self.titles.get(session) not in CLAIMS
        if session in self.claimants and (renewed or title not in CLAIMS):
            self.claimants.remove(session)
        if renewed:
            self.claimants.append(session)
        self.titles[session] = title

    def cleared(self, old, new):
        self.claimants = [new if one is old else one for one in self.claimants]
        if self.registered is old:
            self.registered = new

    def ticked(self):
        self.registered = self.main or self.registered

    @property
    def main(self):
        if self.claimants:
            return self.claimants[-1]
        return None if self.registered.is_worker else self.registered


class Chat(FakeSession):
    busy = is_worker = was_cleared = False

    def append(self, data):
        super().append(data)
        self.written_at = time.time()


class Inline:
    def __init__(self, target, daemon):
        self.start = target


class Killed(BaseException):
    pass


class Team(RuleBasedStateMachine):
    def __init__(self, root):
        super().__init__()
        self.cleanup = contextlib.ExitStack()
        patch = self.cleanup.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(time, "time", lambda: 1_800_000_000.0)
        self.world = self.cleanup.enter_context(World(root, patch))
        self.world.db.execute("PRAGMA synchronous = OFF")
        patch.setattr("collab.processes.started_at", lambda pid: self.starts.get(pid))
        patch.setattr("collab.processes.running", lambda pids: pids & self.starts.keys())
        patch.setattr("collab.processes.may_exist", lambda pid: pid in self.starts)
        patch.setattr("collab.host.gateway.probe", self.probe)
        patch.setattr("collab.host.gateway.reply", self.reply)
        patch.setattr("collab.errands.threading", SimpleNamespace(Event=threading.Event, Thread=Inline))
        self.oracle, self.pids = Oracle(), itertools.count(1000)
        self.chats, self.engines, self.starts, self.delayed = [], {}, {}, []
        self.letters, self.manner, self.broken = {}, "honest", []

    # The host

    def probe(self, engine, password, now):
        return Probe(now, Gateway.READY, live=self.engines[engine.pid].chat.id)

    def reply(self, engine, password, session, text):
        engine = self.engines[engine.pid]
        if self.manner == "unreached":
            return Outcome.UNREACHED
        if engine.chat.id != session:
            return Outcome.NOT_LIVE
        for body in BODY.findall(text):
            self.judge(self.letters[body], engine)
        if self.manner not in ("lies", "resets"):
            engine.held.append(text)
            self.take_held(engine.chat)
        return Outcome.UNKNOWN if self.manner in ("times out", "resets") else Outcome.ACCEPTED

    def take_held(self, chat):
        if chat.busy or not chat.engine.held:
            return
        text, chat.engine.held = "\n".join(chat.engine.held), []
        chat.user(text)
        for body in BODY.findall(text):
            self.letters[body].seen_by.append(chat)
        if self.manner == "quota":
            chat.fails()
        else:
            self.work(chat, finish=self.manner != "slow turn")

    def work(self, chat, finish):
        self.world.passes(0.01)
        (chat.says if finish else chat.calls)()
        chat.busy = not finish
        for letter in self.letters.values():
            letter.acted_on |= chat in letter.seen_by

    def start_engine(self, chat, fate):
        pid = next(self.pids)
        chat.engine = self.engines[pid] = SimpleNamespace(pid=pid, chat=chat, held=[])
        self.starts[pid] = time.time()
        write_pid_file(self.world.home, pid, f"127.0.0.1:{pid}", chat.cwd)
        os.utime(self.world.home / "sessions" / f"{pid}.json", (time.time(), time.time()))
        self.fire("SessionStart", chat, fate)

    def new_chat(self):
        self.world.passes(1)
        self.chats.append(Chat(self.world.home, self.world.workspace))
        return self.chats[-1]

    def fire(self, event, chat, fate, **fields):
        as_it_was = SimpleNamespace(**vars(chat))
        if fate in ("prompt", "twice"):
            self.world.hook(event, as_it_was, **fields)
        if fate in ("late", "twice"):
            self.delayed.append((event, as_it_was, fields))

    def pick(self, index, wanted):
        self.world.passes(1)
        fitting = [chat for chat in reversed(self.chats) if wanted(chat)]
        return fitting[index % len(fitting)] if fitting else None

    # What can happen

    @initialize()
    def found(self):
        self.open_new(CLAIMS[0], "prompt")
        self.tick("honest")

    @rule(title=st.sampled_from([None, *TITLES]), fate=fates)
    def open_new(self, title, fate):
        self.start_engine(self.new_chat(), fate)
        if title:
            self.rename(0, title)

    @rule(index=picks, title=st.sampled_from(TITLES))
    def rename(self, index, title):
        chat = self.pick(index, lambda chat: not chat.was_cleared)
        chat.rename(title)
        chat.is_worker = title == TITLES[-1]
        self.oracle.renamed(chat, title)

    @rule(index=picks)
    def crash(self, index):
        if chat := self.pick(index, lambda chat: chat.engine):
            del self.starts[chat.engine.pid], self.engines[chat.engine.pid]
            chat.engine, chat.busy = None, False

    @rule(index=picks, fate=fates)
    def reopen(self, index, fate):
        if chat := self.pick(index, lambda chat: not chat.engine):
            self.start_engine(chat, fate)

    @rule(index=picks, fate=st.sampled_from(["prompt", "twice", "lost"]))
    def clear(self, index, fate):
        if not (old := self.pick(index, lambda chat: chat.engine and not chat.busy)):
            return
        self.fire("UserPromptSubmit", old, fate)
        new = self.new_chat()
        new.engine, old.engine = old.engine, None
        new.engine.chat = new
        self.fire("SessionStart", new, fate, source="clear")
        # Only its hook tells `/clear` from opening another session. Without it, the role stays behind.
        if fate != "lost" and not old.was_cleared:
            old.was_cleared, new.is_worker = True, old.is_worker
            self.oracle.cleared(old, new)

    @rule(index=picks, fate=fates)
    def begin_turn(self, index, fate):
        if chat := self.pick(index, lambda chat: chat.engine and not chat.busy):
            self.fire("UserPromptSubmit", chat, fate)
            chat.user("carry on")
            self.work(chat, finish=False)

    @rule(index=picks, fate=fates)
    def end_turn(self, index, fate):
        if chat := self.pick(index, lambda chat: chat.busy):
            self.fire("Stop", chat, fate)
            self.work(chat, finish=True)
            self.take_held(chat)

    @precondition(lambda self: self.delayed)
    @rule(index=picks)
    def late_event(self, index):
        self.world.passes(5)
        event, chat, fields = self.delayed.pop(index % len(self.delayed))
        self.world.hook(event, chat, **fields)

    @rule(index=st.none() | picks, urgent=st.booleans(), manner=st.none() | manners)
    def send(self, index, urgent, manner):
        to = None if index is None or index % 2 else self.pick(index, lambda chat: True)
        body = f"letter-{len(self.letters)}."
        # Or `send` might run a tick of its own, which the oracle would not know of.
        with mock.patch("collab.commands._sending.obstacle", return_value=None):
            sent = self.world.send(to.id if to else "main", body, *["--urgent"] * urgent)
        self.letters[body] = SimpleNamespace(id=sent, body=body, to=to, seen_by=[], acted_on=False, last=None)
        if manner:
            self.tick(manner)

    @rule(fate=fates, manner=manners)
    def interrupt(self, fate, manner):
        self.begin_turn(0, fate)
        self.send(0, True, manner)

    @rule(manner=manners)
    def tick(self, manner):
        self.world.passes(0.1)
        self.manner = manner
        self.oracle.ticked()
        [team] = self.world.tick().teams
        assert (team.main and team.main.session.id) == (self.oracle.main and self.oracle.main.id)
        for message in self.stored():
            assert message.reason or message.state not in ("queued", "failed", "dead"), "1: no reason given"

    @rule()
    def tick_dies_before_posting(self):
        self.oracle.ticked()
        with (
            mock.patch("collab.routes.gateways.Gateways.post", side_effect=Killed),
            contextlib.suppress(Killed),
        ):
            self.world.tick()

    @rule(seconds=st.sampled_from([5, 40, 70, 700]), ticks=st.integers(0, 3), manner=manners)
    def time_passes(self, seconds, ticks, manner):
        self.world.passes(seconds)
        for _ in range(ticks):
            self.tick(manner)
            self.world.passes(seconds)

    # What must hold

    def stored(self):
        return [messages.get(self.world.db, letter.id) for letter in self.letters.values()]

    def judge(self, letter, engine):
        if engine.chat is not (letter.to or self.oracle.main):
            self.broken.append(f"2: {letter.body} went to a session that does not hold the role")
        if letter.last and not self.is_lost(letter, *letter.last):
            self.broken.append(f"4: {letter.body} was sent again with no evidence that it was lost")
        letter.last = (engine, engine.chat, time.time())

    def is_lost(self, letter, engine, chat, posted_at):
        if letter.seen_by:
            return False
        if engine.pid not in self.engines:
            return True
        waits_in_memory = any(letter.body in text for text in engine.held)
        return not waits_in_memory and time.time() - posted_at >= GRACE_SECONDS

    @invariant()
    def the_guarantees_hold(self):
        assert not self.broken
        for letter, message in zip(self.letters.values(), self.stored(), strict=True):
            assert len(letter.seen_by) <= 1, "4: seen twice"
            assert message.state != "handled" or letter.acted_on, "3: handled with no turn"

    def teardown(self):
        with self.cleanup:
            if self.letters and not self.broken:
                self.all_is_handled_or_a_person_is_told()

    def all_is_handled_or_a_person_is_told(self):
        self.manner = "honest"
        while any(chat.busy for chat in self.chats):
            self.end_turn(0, "prompt")
        self.time_passes(1000, 5, "honest")
        self.the_guarantees_hold()
        told = {item["kind"] for item in self.world.alerts()}
        for letter, message in zip(self.letters.values(), self.stored(), strict=True):
            target = letter.to or self.oracle.main
            if letter.acted_on:
                assert message.state == "handled"
            elif letter.seen_by:
                assert told & {"turn-failed", "no-turn"}, "1: no one is told of a failed turn"
            elif message.state == "dead":
                assert "dead-letter" in told, "1: no one is told of a dead letter"
            else:
                assert not (target and target.engine), f"1: {letter.body} is stuck: {message.reason}"
                assert ("not-live" if letter.to else "main-not-live") in told, "1: held in silence"


def test_the_guarantees_hold_in_any_order_of_events(tmp_path_factory):
    # Shrinking takes minutes, so only a run that asks for its own number of examples does it.
    phases = list(Phase) if "COLLABD_EXAMPLES" in os.environ else [Phase.generate]
    limits = settings(
        phases=phases,
        report_multiple_bugs=False,
        max_examples=EXAMPLES,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Team(tmp_path_factory.mktemp("run")), settings=limits)


def clear_a_cleared_session_again(team):
    team.clear(0, "prompt")
    team.reopen(0, "prompt")
    team.clear(1, "prompt")
    team.send(None, False, "honest")


def hear_of_a_start_during_a_long_tool_call(team):
    team.open_new(CLAIMS[0], "late")
    team.begin_turn(0, "prompt")
    team.late_event(0)
    team.send(None, True, "honest")
    team.time_passes(70, 3, "honest")


def hand_over_while_mail_waits_in_a_busy_engine(team):
    team.begin_turn(0, "prompt")
    team.send(None, True, "times out")
    team.open_new(CLAIMS[0], "prompt")
    team.time_passes(700, 3, "honest")


@pytest.mark.parametrize(
    "story",
    [
        clear_a_cleared_session_again,
        hear_of_a_start_during_a_long_tool_call,
        hand_over_while_mail_waits_in_a_busy_engine,
    ],
)
def test_the_guarantees_hold_in_orders_that_chance_seldom_finds(tmp_path, story):
    team = Team(tmp_path)
    try:
        team.found()
        story(team)
        team.the_guarantees_hold()
    finally:
        team.teardown()
