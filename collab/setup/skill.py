"""The skill folder. A file there that we did not write is set aside, and comes back at uninstall."""

from __future__ import annotations

import hashlib
import itertools
import re
from pathlib import Path

from collab.host import settings
from collab.i18n import _
from collab.layout import Layout, asset, shell_word
from collab.places import Places
from collab.setup import changes
from collab.setup.changes import Change
from collab.setup.receipt import Receipt

_SET_UP = re.compile(r"^## Set up\n\n(?:<!-- installed -->\n.*?\n\n)?(?P<steps>.*?)(?=^## |\Z)", re.M | re.S)


def folder(places: Places) -> Path:
    return settings.skills_dir(places.home) / "collabd"


def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def _instructions(places: Places, command: str) -> bytes:
    """SKILL.md, with the spelling. The set-up steps stay only where their script is there to run."""
    note = _(
        "collabd is set up here. In your shell, always spell the command as `{command}`.", command=command
    )
    if command == "collabd":
        note += " " + _(
            "Where the shell does not find it, as in a project with its own `env`, spell it `{command}`.",
            command=shell_word(Layout(places).launcher),
        )
    repair = _("Follow the steps below only if that command cannot start.")
    has_script = (folder(places) / "scripts" / "bootstrap.py").exists()

    def section(old: re.Match[str]) -> str:
        rest = f" {repair}\n\n{old['steps']}" if has_script else "\n\n"
        return f"## Set up\n\n<!-- installed -->\n{note}{rest}"

    return _SET_UP.sub(section, Path(asset("SKILL.md")).read_text(encoding="utf-8"), count=1).encode()


def _files(places: Places, command: str) -> dict[str, bytes]:
    roles = sorted(file for file in Path(asset("roles")).iterdir() if file.is_file())
    return {"SKILL.md": _instructions(places, command), **{f"roles/{f.name}": f.read_bytes() for f in roles}}


def install(places: Places, command: str, receipt: Receipt) -> list[Change]:
    root, files = folder(places), _files(places, command)
    planned = _take_back(root, receipt, [name for name in receipt.written if name not in files])
    for name, data in files.items():
        found = changes.content(root / name)
        if found == data:
            continue
        if found is not None and _digest(found) != receipt.written.get(name):
            spares = (f"{name}.{number}.bak" for number in itertools.count(1))
            receipt.set_aside[name] = next(spare for spare in spares if not (root / spare).exists())
            planned += changes.to(root / receipt.set_aside[name], found)
        receipt.written[name] = _digest(data)
        planned += changes.to(root / name, data, 0o644)
    return planned


def uninstall(places: Places, receipt: Receipt) -> list[Change]:
    return _take_back(folder(places), receipt, list(receipt.written))


def _take_back(root: Path, receipt: Receipt, names: list[str]) -> list[Change]:
    planned: list[Change] = []
    for name in names:
        spare = receipt.set_aside.pop(name, None)
        if _digest(changes.content(root / name)) == receipt.written.pop(name):
            planned += changes.to(root / name, changes.content(root / spare) if spare else None)
            planned += changes.to(root / spare, None) if spare else []
    return planned
