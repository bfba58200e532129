"""The lanes of the timeline, and which two a message runs between."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from collab.decide.plan import Plan
from collab.decide.stalls import state_of
from collab.decide.teams import Role
from collab.host.desktop import link
from collab.i18n import _
from collab.model.mail import FORMER_MAIN, MAIN, Origin
from collab.model.roles import Succession
from collab.model.titles import short_name
from collab.views.digest import team_name

_TITLE_CHARS = 100


class Lane(Struct, omit_defaults=True):
    """`rank` puts main first, then the workers, and last what is not a session."""

    team: str
    name: str
    rank: int
    title: str = ""
    state: str = ""
    state_text: str = ""
    link: str = ""
    size: int | None = None


class Lanes:
    """Gives each role, and each other sender, a number. Every main of a team shares one lane."""

    def __init__(self, plan: Plan, successions: Iterable[Succession]) -> None:
        self._plan = plan
        self._mains = {one.session for one in successions}
        self._numbers: dict[tuple[str, str, int], int] = {}
        self._ways: dict[tuple[str, ...], tuple[int, int]] = {}
        self.all: list[Lane] = []
        for team in plan.teams:
            for role in team.roles.values():
                if not role.key.startswith(FORMER_MAIN) and plan.teams.held_by(role.session.id):
                    self._describe(self.all[self._of(team.key, role.key, None)], role)

    def main_of(self, team: str) -> int:
        return self._of(team, MAIN, None)

    def of_way(self, way: tuple[str, ...]) -> tuple[int, int]:
        """The lanes of a message's sender and its recipient."""
        if way not in self._ways:
            team, role, session, origin, sender_role, sender_session = way
            sender = (
                self._of(team, sender_role, sender_session)
                if origin == Origin.AGENT
                else self._outside(team, Origin(origin))
            )
            recipient = (
                self._of(team, role, session) if role or session else self._outside(team, Origin.SCRIPT)
            )
            self._ways[way] = sender, recipient
        return self._ways[way]

    def _of(self, team: str, role: str | None, session: str | None) -> int:
        if not role:
            held = self._plan.teams.held_by(session)
            role = MAIN if session in self._mains else held[1].key if held else f"…{(session or '')[-8:]}"
        if role == MAIN or role.startswith(FORMER_MAIN):
            return self._number(team, _("main"), 0)
        known = self._plan.teams.by_key(team)
        holder = known.role(role) if known else None
        return self._number(team, holder.name if holder else short_name(role), 1)

    def _outside(self, team: str, origin: Origin) -> int:
        names = {Origin.SCRIPT: _("scripts"), Origin.TIMER: _("timers"), Origin.COLLABD: "collabd"}
        return self._number(team, names[origin], 2)

    def _number(self, team: str, name: str, rank: int) -> int:
        key = (team_name(self._plan, team) or "-", name, rank)
        if key not in self._numbers:
            self._numbers[key] = len(self.all)
            self.all.append(Lane(*key))
        return self._numbers[key]

    def _describe(self, lane: Lane, role: Role) -> None:
        session = role.session
        state = state_of(self._plan.snapshot, session)
        lane.title = (session.title or session.ai_title)[:_TITLE_CHARS]
        lane.state, lane.state_text, lane.link = str(state), state.local(), link(session.id)
        lane.size = session.size
