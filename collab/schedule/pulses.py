"""A pulse: a background command that sleeps once, and whose exit wakes its session."""

from __future__ import annotations

import contextlib
import time

from collab import beacons, wake
from collab.background import Stay, attending
from collab.config import Brakes, Config
from collab.decide.brakes import spent_out
from collab.errors import CollabError, Unreadable
from collab.i18n import Phrase, _
from collab.model.brakes import Spent, counted_since
from collab.model.mail import Draft
from collab.places import Places
from collab.store import Store, facts, messages, pulses, waiters, wakeups
from collab.store.facts import Fact

_POLL_SECONDS = 0.25
_PARKED_SECONDS = 2.0


class Pulse:
    """Every exit costs a turn, a refusal too. So a session is refused once, and its next pulse is parked:
    it sleeps until pulses are allowed again. That ends the chain of an agent that re-arms regardless."""

    def __init__(self, places: Places, db: Store, team: str, session: str | None) -> None:
        self._places, self._db, self._team, self._session = places, db, team, session
        self._stay = Stay(places, db, session)
        self._as_waiter = beacons.of_waiter(places, session or "")
        self._is_waiter = False

    def beat(self, seconds: float, note: Draft | None) -> None:
        with attending(self._places), contextlib.ExitStack() as cleanup:
            cleanup.callback(self._as_waiter.put_out)
            self._check_retired()
            self._admit()
            if self._sleep_until(self._stay.started_at + seconds, early=note is None):
                self._fire(note)

    def _admit(self) -> None:
        why = self._obstacle()
        if why and self._refuse():
            raise _ended(why)
        while self._obstacle():
            time.sleep(_PARKED_SECONDS)
            self._check_retired()

    def _sleep_until(self, due: float, early: bool) -> bool:
        """False if mail called first, as it does on a host with no gateway."""
        while (left := due - time.time()) > 0:
            if early and self._is_called():
                return False
            time.sleep(min(left, _POLL_SECONDS))
            self._check_retired()
            if pulses.is_stopped(self._db, self._team):
                raise _ended(_finished())
        return True

    def _is_called(self) -> bool:
        if self._session and not self._is_waiter and not self._as_waiter.is_lit():
            self._is_waiter = self._as_waiter.light()
            wake.poke(self._places)
        return self._is_waiter and waiters.called_at(self._db, self._session or "") > self._stay.started_at

    def _fire(self, note: Draft | None) -> None:
        with self._db:
            if self._session:
                pulses.charge(self._db, self._team, self._session, time.time())
            if note:
                messages.add(self._db, note, time.time())
        if note:
            wake.summon(self._places)

    def _refuse(self) -> bool:
        first = not self._session or pulses.refuse(self._db, self._team, self._session, time.time())
        wake.summon(self._places)
        return first

    def _obstacle(self) -> Phrase | None:
        if pulses.is_stopped(self._db, self._team):
            return _finished()
        since = counted_since(time.time(), facts.get(self._db, Fact.RELEASED_AT))
        spent, limits = wakeups.spent_since(self._db, since).get(self._team, Spent()), Brakes()
        with contextlib.suppress(Unreadable):
            limits = Config.load().brakes
        return spent_out(spent, limits, _("this team"), for_timer=True)

    def _check_retired(self) -> None:
        if self._stay.is_over():
            raise _ended(Phrase("collabd was paused or replaced"))


def _finished() -> Phrase:
    return Phrase("the team's work is finished")


def _ended(why: Phrase) -> CollabError:
    return CollabError(_("No pulse: {why}. Do not start another until you are told to.", why=why))
