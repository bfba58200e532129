"""What a job may run or read. Agents can write the store, so this is kept beside the config.

A grant holds the whole job as it was approved. A row in the store that differs from it runs nothing.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from collab.errors import CollabError, Unreadable, cannot_read
from collab.files import patiently, replace_whole
from collab.i18n import Phrase, _
from collab.model.jobs import Spec
from collab.places import config_dir

_LOCK_SECONDS = 10


class Command(msgspec.Struct, frozen=True):
    argv: list[str]
    cwd: str
    # Hooks have another PATH than the shell in which the job was added.
    search_path: str
    timeout: float | None = None


class Grant(msgspec.Struct, frozen=True):
    spec: Spec
    command: Command | None = None


def path() -> str:
    return os.path.join(config_dir(), "commands.json")


def add(grant: Grant) -> None:
    try:
        with _editing() as grants:
            grants[grant.spec.grant or ""] = grant
    except OSError as error:
        raise CollabError(
            _(
                "{file} cannot be written: {error}. No job was added; run this outside the sandbox.",
                file=path(),
                error=error.strerror or error,
            )
        ) from None


def revoke(spec: Spec) -> None:
    if spec.grant:
        with _editing() as grants:
            grants.pop(spec.grant, None)


def find(spec: Spec) -> Grant | None:
    grant = _load().get(spec.grant or "")
    return grant if grant and grant.spec == spec else None


def require(spec: Spec) -> Grant:
    with _locked():
        grant = find(spec)
    if not grant:
        raise Unreadable(Phrase("{file} does not approve it; add the job again", file=path()))
    return grant


def _load() -> dict[str, Grant]:
    try:
        with patiently(lambda: open(path(), "rb")) as file:
            return msgspec.json.decode(file.read(), type=dict[str, Grant])
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise cannot_read(path(), error) from None


@contextmanager
def _locked() -> Iterator[None]:
    """Windows cannot replace a file that is being read, so a reader that must not fail takes this too."""
    from filelock import FileLock

    os.makedirs(config_dir(), mode=0o700, exist_ok=True)
    with FileLock(f"{path()}.lock", timeout=_LOCK_SECONDS, mode=0o600, preserve_lock_file=True):
        yield


@contextmanager
def _editing() -> Iterator[dict[str, Grant]]:
    with _locked():
        grants = _load()
        yield grants
        replace_whole(path(), msgspec.json.format(msgspec.json.encode(grants)))
