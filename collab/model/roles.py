"""Who holds a role, and how that came about."""

from __future__ import annotations

from msgspec import Struct

# How late an automation may start its session.
_START_SECONDS = 300


class Dispatch(Struct, frozen=True):
    """A request for a new session in a role. `session` is the one that came."""

    team: str
    role: str
    starts_at: float
    previous: str | None
    session: str | None

    @property
    def overdue_at(self) -> float:
        return self.starts_at + _START_SECONDS

    def is_pending(self, now: float) -> bool:
        return self.session is None and now < self.overdue_at


class Claim(Struct, frozen=True):
    role: str
    at: float
    set_aside: bool = False


class Succession(Struct, frozen=True):
    team: str
    session: str
    title: str
    source: str
    previous: str | None
    at: float


class Registration(Struct, frozen=True):
    """One team in roles.json. `folder` is '' for a team with no workspace."""

    name: str
    workspace: str
    folder: str
    topic: str
    roles: dict[str, str]

    @property
    def key(self) -> str:
        return team_key(self.folder, self.topic)


def team_key(folder: str, topic: str = "") -> str:
    return f"{folder}\n{topic}" if topic or not folder else folder
