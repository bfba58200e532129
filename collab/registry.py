"""roles.json, which people may edit: each team's workspace and who is registered in which role."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import msgspec

from collab.errors import cannot_read
from collab.files import read_text, replace_whole
from collab.folders import folder_key
from collab.i18n import Phrase
from collab.model.roles import Registration
from collab.model.titles import fold, role_name
from collab.places import Places
from collab.store import Store


class _Team(msgspec.Struct):
    roles: dict[str, str | None]
    workspace: str | None = None
    topic: str = ""


class _File(msgspec.Struct):
    teams: dict[str, _Team]
    version: Annotated[int, msgspec.Meta(ge=1, le=1)] = 1


def load(places: Places) -> list[Registration]:
    entries: dict[str, Registration] = {}
    for name, team in _checked(places, _document(places)).teams.items():
        workspace = (team.workspace or "").strip()
        if any(char < " " for char in workspace):
            raise cannot_read(
                places.roles, Phrase("the workspace of {team} needs each backslash doubled", team=name)
            )
        if workspace and not (workspace.startswith(("/", "\\", "~")) or workspace[1:2] == ":"):
            raise cannot_read(places.roles, Phrase("the workspace of {team} must be a full path", team=name))
        roles = _tidy(team.roles)
        if len(roles) < sum(map(bool, team.roles.values())):
            raise cannot_read(places.roles, Phrase("{team} names one role twice", team=name))
        entry = Registration(name, workspace, workspace and folder_key(workspace), fold(team.topic), roles)
        if (twin := entries.setdefault(entry.key, entry)) is not entry:
            raise cannot_read(
                places.roles,
                Phrase("{one} and {other} have the same workspace and topic", one=twin.name, other=name),
            )
    return list(entries.values())


@contextmanager
def editing(places: Places, db: Store, team: str, workspace: str) -> Iterator[dict[str, str]]:
    """Change a team's roles and the store together. If the file cannot be replaced, the store rolls back."""
    with db:
        document = _document(places)
        listed = _checked(places, document).teams.get(team, _Team({}))
        roles = _tidy(listed.roles)
        yield roles
        document["teams"].setdefault(team, {"workspace": workspace})["roles"] = roles
        replace_whole(places.roles, f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())


def _tidy(roles: dict[str, str | None]) -> dict[str, str]:
    return {role_name(role): session.strip().lower() for role, session in roles.items() if session}


def _document(places: Places) -> dict[str, Any]:
    def without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            names = [name for name, _value in pairs]
            raise cannot_read(
                places.roles, Phrase("{name} is given twice", name=max(members, key=names.count))
            )
        return members

    text = read_text(places.roles)
    if not text.strip():
        return {"version": 1, "teams": {}}
    try:
        document: dict[str, Any] = json.loads(text, object_pairs_hook=without_twins)
    except json.JSONDecodeError as error:
        raise cannot_read(
            places.roles, Phrase("line {line}: {problem}", line=error.lineno, problem=error.msg)
        ) from None
    except RecursionError:
        raise cannot_read(places.roles, Phrase("it is nested too deeply")) from None
    return document


def _checked(places: Places, document: object) -> _File:
    try:
        return msgspec.convert(document, _File, strict=False)
    except msgspec.ValidationError as error:
        raise cannot_read(places.roles, error) from None
