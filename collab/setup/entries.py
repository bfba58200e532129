"""Our entries in the host's settings.json: the hooks, the sandbox's leave to write, and PATH."""

from __future__ import annotations

import os
import stat

from collab.host import settings
from collab.host.environment import ENV_FILE
from collab.host.settings import Settings, Uneditable
from collab.i18n import _
from collab.layout import ENV_SCRIPT, Layout
from collab.places import Places
from collab.setup import hooks
from collab.setup.changes import Change
from collab.setup.receipt import Receipt


def path_is_free(found: Settings) -> bool:
    """There is one such variable, and settings would override a value from the user's environment."""
    named = found.env_file()
    if named is None:
        named = os.environ.get(ENV_FILE) or ENV_SCRIPT
    return os.path.basename(named) == ENV_SCRIPT


def _remove_env_file(found: Settings) -> None:
    if os.path.basename(found.env_file() or "") == ENV_SCRIPT:
        found.remove_env_file()


def add(places: Places, found: Settings, receipt: Receipt, *, on_path: bool) -> None:
    present = [hook for hook in found.hooks() if hooks.is_ours(hook)]
    if not present:
        receipt.made_settings = not settings.path(places.home).exists()
        receipt.blank_settings = found.original if found.original != found.text else None
        receipt.was_writable = places.bus in found.writable()
    found.blanks = receipt.blanks
    wanted = hooks.wanted(places)
    if sorted(present, key=repr) != sorted(wanted, key=repr) or found.overrules_others(hooks.is_ours):
        found.remove_hooks(hooks.is_ours)
        found.add_hooks(wanted)
    if places.bus not in found.writable():
        found.add_writable(places.bus)
    if on_path and found.env_file() != Layout(places).env_file:
        _remove_env_file(found)
        found.add_env_file(Layout(places).env_file)


def alone(places: Places, *, on_path: bool) -> str:
    """A settings file with nothing but our entries."""
    blank = Settings("")
    add(places, blank, Receipt(places.home), on_path=on_path)
    return blank.text


def remove(places: Places, found: Settings, receipt: Receipt) -> list[Change]:
    found.blanks, before = receipt.blanks, found.text
    _remove_env_file(found)
    if not receipt.was_writable:
        found.remove_writable(Places(receipt.home).bus)
    found.remove_hooks(hooks.is_ours)
    if found.text == before:
        return []
    if receipt.blank_settings is not None and found.text == Settings(receipt.blank_settings).text:
        return change(places, found, None if receipt.made_settings else receipt.blank_settings)
    return change(places, found, found.text)


def change(places: Places, found: Settings, text: str | None) -> list[Change]:
    file = settings.path(places.home)
    if text == found.original:
        return []
    if file.exists() and not file.stat().st_mode & stat.S_IWUSR:
        raise Uneditable(_("{file} is read-only.", file=file))
    before = found.original.encode() if file.exists() else None
    return [Change(file, before, None if text is None else text.encode())]
