"""Which teams there are, and who holds each role in them."""

from __future__ import annotations

import ntpath
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from collab.decide.snapshot import Session, Snapshot
from collab.folders import contains
from collab.model.mail import FORMER_MAIN, MAIN, Address, State
from collab.model.roles import Registration, team_key
from collab.model.titles import fold, same_role, short_name

DEFAULT_TEAM = team_key("")


class Source(StrEnum):
    TITLE = "title"
    REGISTRY = "registry"
    WORKSPACE = "workspace"


class Role(Struct):
    """`key` is what mail is addressed to; `name` is what people are shown."""

    key: str
    name: str
    session: Session
    source: Source

    @property
    def is_worker(self) -> bool:
        return self.key != MAIN and not self.key.startswith(FORMER_MAIN)


class Team(Struct):
    name: str
    workspace: str
    folder: str
    topic: str = ""
    registration: Registration | None = None
    # Neither registered nor claimed by a main, so a real team around it would take it in.
    provisional: bool = False
    sessions: list[Session] = []
    roles: dict[str, Role] = {}

    @property
    def key(self) -> str:
        return team_key(self.folder, self.topic)

    @property
    def main(self) -> Role | None:
        return self.roles.get(MAIN)

    @property
    def registered(self) -> dict[str, str]:
        return self.registration.roles if self.registration else {}

    def role_key(self, claimed: str) -> str:
        """A topic that only names the team does not tell its workers apart."""
        topic, _slash, name = claimed.rpartition("/")
        return name if topic in (fold(self.name), self.topic) else claimed

    def role(self, key: str) -> Role | None:
        """The holder of a role, which may have gained or lost its topic since the mail was sent."""
        if key in self.roles:
            return self.roles[key]
        alike = [role for role in self.roles.values() if same_role(key, role.key)]
        return alike[0] if len(alike) == 1 else None


class Teams:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._teams = {e.key: Team(e.name, e.workspace, e.folder, e.topic, e) for e in snapshot.registry}
        self._homes: dict[str, Team] = {}
        self._form()
        for team in self:
            _fill_roles(team, snapshot)
        self._roles = {
            role.session.id: (team, role)
            for team in self
            for role in sorted(team.roles.values(), key=lambda role: (role.key == MAIN, role.is_worker))
            if role.source is not Source.WORKSPACE
        }

    def __iter__(self) -> Iterator[Team]:
        return iter(self._teams.values())

    def around(self, folder: str) -> Team | None:
        """The nearest team whose workspace holds the folder."""
        enclosing = (team for team in self if not team.topic and contains(team.folder, folder))
        return max(enclosing, key=lambda team: len(team.folder), default=None)

    def by_key(self, key: str) -> Team | None:
        return self._teams.get(key) or (None if "\n" in key else self.around(key))

    def of_session(self, session: str | None) -> Team | None:
        held = self.held_by(session)
        return held[0] if held else self._homes.get(session or "")

    def held_by(self, session: str | None) -> tuple[Team, Role] | None:
        return self._roles.get(session or "")

    def holder(self, to: Address) -> Role | None:
        """The role that mail to this address is for, if any session holds it."""
        if to.session:
            held = self.held_by(to.session)
            return held[1] if held else None
        team = self.by_key(to.team)
        return team.role(to.role) if team and to.role else None

    def members(self) -> list[tuple[Team, Role]]:
        """Each session that holds a role by title or registration, once."""
        return list(self._roles.values())

    def found(self, workspace: str, folder: str, provisional: bool = False) -> Team:
        if team_key(folder) not in self._teams:
            base = name = ntpath.basename(folder) or "default"
            taken, count = {fold(team.name) for team in self}, 1
            while fold(name) in taken:
                name = f"{base}-{(count := count + 1)}"
            self._teams[team_key(folder)] = Team(name, workspace, folder, provisional=provisional)
        return self._teams[team_key(folder)]

    def _form(self) -> None:
        sessions = sorted(
            (s for s in self._snapshot.sessions.values() if not s.gone), key=lambda s: len(s.folder)
        )
        for session in sessions:
            if session.folder and _claims_main(session) and not self._declared_for(session):
                self.found(session.cwd, session.folder)
        for session in sessions:
            if session.folder and (session.claim or session.is_open):
                team = self._declared_for(session) or self.around(session.folder)
                self._join(team or self.found(session.cwd, session.folder, provisional=True), session)
        # Mains first, since a worker may name its team by its main's topic.
        for session in sorted(sessions, key=lambda s: not _claims_main(s)):
            if not session.folder and session.claim:
                self._join(self._for_scratch(session), session)
        for key in sorted({message.to.team for message in self._snapshot.mail if message.to.role}):
            if not self.by_key(key) and (key == DEFAULT_TEAM or "\n" not in key):
                self.found(key.strip(), key.strip(), provisional=True)

    def _join(self, team: Team, session: Session) -> None:
        team.sessions.append(session)
        self._homes[session.id] = team

    def _declared_for(self, session: Session) -> Team | None:
        topical = (
            t for t in self if t.topic and t.topic == session.topic and contains(t.folder, session.folder)
        )
        return max(topical, key=lambda team: len(team.folder), default=None)

    def _for_scratch(self, session: Session) -> Team:
        def main_topics(team: Team) -> set[str]:
            registered = self._snapshot.session(team.registered.get(MAIN, ""))
            return {registered.topic, *(other.topic for other in team.sessions if _claims_main(other))}

        named = [team for team in self if session.topic in (team.topic, fold(team.name))]
        by_main = [team for team in self if team.key != DEFAULT_TEAM and session.topic in main_topics(team)]
        registered_in = [team for team in self if session.id in team.registered.values()]
        matches = (named or by_main) if session.topic else []
        choices = matches if len(matches) == 1 else registered_in
        return choices[0] if choices else self.found("", "")


def _claims_main(session: Session) -> bool:
    return session.claim is not None and session.claim.role == MAIN


def _fill_roles(team: Team, snapshot: Snapshot) -> None:
    """Title before registry before workspace."""
    claims = sorted((s.claim.at, s.created_at, s.id, s.claim.role) for s in team.sessions if s.claim)
    for _at, _created, session_id, claimed in claims:
        key = team.role_key(claimed)
        if key != MAIN and "/" in key:
            # `[协作]-[商城]-后端` succeeds `[协作]-后端`.
            team.roles.pop(short_name(key), None)
        elif key != MAIN and (held := team.role(key)):
            del team.roles[held.key]
        team.roles[key] = Role(key, key, snapshot.session(session_id), Source.TITLE)
    for key, session_id in sorted(team.registered.items(), key=lambda item: item[0] != MAIN):
        session = _after_clears(snapshot, session_id)
        titled_otherwise = key == MAIN and session.claim is not None
        is_main = team.main is not None and team.main.session is session
        taken = any(same_role(key, other) for other in team.roles)
        if not (taken or session.gone or titled_otherwise or (is_main and key.startswith(FORMER_MAIN))):
            team.roles[key] = Role(key, key, session, Source.REGISTRY)
    never_had_one = not (team.main or MAIN in team.registered or team.key in snapshot.successions)
    if never_had_one and len(only := candidates(team, snapshot)) == 1 and not snapshot.uncertain:
        team.roles[MAIN] = Role(MAIN, MAIN, only[0], Source.WORKSPACE)
    counts = Counter(map(short_name, team.roles))
    for role in team.roles.values():
        role.name = short_name(role.key) if counts[short_name(role.key)] == 1 else role.key


def candidates(team: Team, snapshot: Snapshot) -> list[Session]:
    """The team's open sessions that are neither workers nor waiting to be heard by main."""
    ruled_out = {role.session.id for role in team.roles.values() if role.key != MAIN}
    ruled_out |= {
        m.sender.session or "" for m in snapshot.mail if m.to.role == MAIN and m.state is State.QUEUED
    }
    return [s for s in team.sessions if s.is_open and not s.claim and s.id not in ruled_out]


def _after_clears(snapshot: Snapshot, session_id: str) -> Session:
    session, seen = snapshot.session(session_id), {session_id}
    while session.heir and session.heir not in seen:
        seen.add(session.heir)
        session = snapshot.session(session.heir)
    return session
