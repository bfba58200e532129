"""A change to one file. `--dry-run` prints the list that a real run applies."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from collab.errors import CollabError
from collab.files import patiently
from collab.i18n import _


@dataclass(frozen=True, repr=False)
class Change:
    """None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode: int = 0o600

    @property
    def action(self) -> str:
        return "delete" if self.after is None else "create" if self.before is None else "update"


def content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def to(path: Path | str, after: bytes | None, mode: int = 0o600) -> list[Change]:
    """The change that leaves `after` in the file, if one is needed."""
    before = content(Path(path))
    return [] if before == after else [Change(Path(path), before, after, mode)]


def apply(change: Change) -> None:
    if content(change.path) != change.before:
        raise CollabError(_("{file} changed meanwhile, and is kept. Run this again.", file=change.path))
    if change.after is None:
        change.path.unlink()
    else:
        _write(change.path.resolve(), change.after, change.mode)


def _write(path: Path, data: bytes, mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        _inherit(draft, path, mode)
        patiently(lambda: os.replace(draft, path), seconds=2)
    except BaseException:
        os.unlink(draft)
        raise


def _inherit(draft: str, path: Path, default_mode: int) -> None:
    old = path.stat() if path.exists() else None
    os.chmod(draft, stat.S_IMODE(old.st_mode) if old else default_mode)
    if sys.platform != "win32" and old:
        with contextlib.suppress(PermissionError):
            os.chown(draft, old.st_uid, old.st_gid)
