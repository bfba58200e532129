"""Who is running this command, in which team, and whom a name means to them."""

from __future__ import annotations

import functools
import os

from collab.folders import folder_key
from collab.host.environment import own_session, parent_session
from collab.model.mail import SCRIPT, Address, Sender, member_sender
from collab.model.titles import fold, role_name
from collab.places import Places
from collab.store import Store, roster
from collab.store.roster import Seat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.decide.plan import Plan
    from collab.decide.teams import Team


class Caller:
    """Answers from the last tick's roster where that leaves no doubt, and otherwise looks at the host."""

    def __init__(self, places: Places, db: Store, team: str | None = None, also: str | None = None) -> None:
        self.places, self.db, self.session = places, db, own_session()
        if self.session and not roster.knows(db, self.session):
            self.session = parent_session() or self.session
        self._named_team = team
        self._also = [fold(one) for one in (self.session, also) if one]
        self._roster = roster.load(db)

    @functools.cached_property
    def plan(self) -> Plan:
        from collab.views.look import look

        return look(self.places, self.db, also=self._also)

    @functools.cached_property
    def team(self) -> Team:
        from collab.decide.names import find_team
        from collab.host.desktop import is_scratch
        from collab.store import readings

        plan, folder = self.plan, folder_key(os.getcwd())
        used = readings.any_in(self.db, folder) or any(
            s.folder == folder for s in plan.snapshot.sessions.values()
        )
        return find_team(
            plan, self._named_team, self.session, folder, os.getcwd(), used and not is_scratch(folder)
        )

    @functools.cached_property
    def team_key(self) -> str:
        return self._known_team() or self.team.key

    @functools.cached_property
    def team_name(self) -> str:
        return (
            next((seat.team_name for seat in self._roster if seat.team == self.team_key), None)
            or self.team.name
        )

    @functools.cached_property
    def sender(self) -> Sender:
        if not self.session:
            return SCRIPT
        if seat := self._own_seat():
            return member_sender(self.session, seat.team, seat.role, seat.name)
        from collab.decide.names import sender_of

        return sender_of(self.plan.snapshot, self.plan.teams, self.session)

    def recipients(self, typed: str) -> list[Address]:
        """One address, or for `all` one for each worker."""
        if seat := self._seat_named(typed):
            return [
                Address(seat.team, None, seat.session)
                if seat.session == typed
                else Address(seat.team, seat.role, None)
            ]
        from collab.decide import names

        if session := names.find_session(self.plan, typed):
            return [names.session_address(self.plan, session)]
        return names.find_recipients(self.plan, self.team, typed, self.sender)

    def role(self, typed: str) -> str:
        if seat := self._seat_named(typed):
            return seat.role
        from collab.decide.names import find_role

        return find_role(self.plan, self.team, typed)

    def seat_of(self, to: Address) -> Seat | None:
        seats = (s for s in self._roster if s.session == to.session or (s.team, s.role) == (to.team, to.role))
        return next(seats, None)

    def _own_seat(self) -> Seat | None:
        own = [seat for seat in self._roster if seat.session == self.session]
        return own[0] if len(own) == 1 else None

    def _known_team(self) -> str | None:
        if self._named_team:
            return next((s.team for s in self._roster if fold(s.team_name) == fold(self._named_team)), None)
        if self.session:
            seat = self._own_seat()
            return seat.team if seat else None
        # In a subfolder, a nearer team may have been founded since.
        folder = folder_key(os.getcwd())
        return folder if any(seat.team == folder for seat in self._roster) else None

    def _seat_named(self, typed: str) -> Seat | None:
        team, name = self._known_team(), role_name(typed)
        return next(
            (s for s in self._roster if s.session == typed or (s.team == team and s.name == name)), None
        )
