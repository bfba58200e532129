"""Install and uninstall: work out every change first, then make them."""

from __future__ import annotations

import compileall
import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from collab.errors import CollabError
from collab.host import settings
from collab.i18n import _
from collab.layout import Layout, shell_word
from collab.places import Places, home_record
from collab.setup import changes, entries, receipt, scripts, skill
from collab.setup.changes import Change


@dataclass(frozen=True)
class Install:
    changes: list[Change]
    command: str
    on_path: bool
    # Why settings.json is left for the user to edit.
    refusal: str | None
    # Whether hooks will start other code, or another Python, than they did.
    replaces_code: bool


def install(places: Places) -> Install:
    """settings.json comes last, so that no hook fires before its script is whole."""
    if not os.path.isdir(places.home):
        raise CollabError(
            _("There is no host home at {home}. Start the app once, or give --home.", home=places.home)
        )
    layout, notes, exports = Layout(places), receipt.of(places), scripts.env_file(places)
    try:
        found = settings.read(settings.path(places.home))
        on_path = exports is not None and entries.path_is_free(found)
        entries.add(places, found, notes, on_path=on_path)
        edit, refusal = entries.change(places, found, found.text), None
    except settings.Uneditable as error:
        edit, refusal, on_path = [], str(error), os.path.exists(layout.env_file)
    command = "collabd" if on_path else shell_word(layout.launcher)
    skill_files = skill.install(places, command, notes)
    planned = [
        *(c for path, data in scripts.render(places).items() for c in changes.to(path, data, 0o700)),
        *changes.to(layout.env_file, exports if on_path else None),
        *skill_files,
        *changes.to(layout.receipt, notes.encode()),
        *changes.to(home_record(), f"{places.home}\n".encode()),
        *edit,
    ]
    starters = (Path(layout.start), Path(layout.hook))
    return Install(planned, command, on_path, refusal, any(change.path in starters for change in planned))


def uninstall(places: Places) -> list[Change]:
    """settings.json comes first, so that no new tick starts; the receipt last, so that it can be rerun."""
    layout, notes = Layout(places), receipt.of(places)
    own_files = (layout.hook, layout.env_file, layout.launcher, layout.launcher + ".cmd", layout.start)
    return [
        *entries.remove(places, settings.read(settings.path(places.home)), notes),
        *skill.uninstall(places, notes),
        *(change for path in own_files for change in changes.to(path, None)),
        *_forget_home(places, notes.home),
        *changes.to(layout.receipt, None),
    ]


def _forget_home(places: Places, installed_as: str) -> list[Change]:
    recorded = (changes.content(Path(home_record())) or b"").decode().strip()
    if recorded not in (places.home, installed_as):
        return []
    other = next(iter(receipt.other_homes(places)), None)
    return changes.to(home_record(), f"{other}\n".encode() if other else None)


def carry_out(planned: list[Change]) -> None:
    for change in planned:
        changes.apply(change)


def precompile() -> None:
    """A sandboxed agent cannot write bytecode, and would compile us again at every command."""
    compileall.compile_dir(scripts.package_dir(), quiet=2)


def remove_empty_folders(places: Places) -> None:
    layout, root = Layout(places), skill.folder(places)
    for folder in (layout.bin, layout.folder, root / "roles", root):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
