"""Our own files: the store, the registry, the config and the log."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator

from collab import journal, registry, wake
from collab.config import Config
from collab.decide.plan import Plan
from collab.doctor.findings import SEND_REPORT, Finding, note, ok, problem, warning
from collab.errors import CollabError, Unreadable
from collab.i18n import Phrase
from collab.model.alerts import Level
from collab.notify import targets
from collab.places import Places, config_file
from collab.spans import DAY
from collab.store import checks, open_store
from collab.store.checks import faults
from collab.views.inbox import open_items


def check(places: Places) -> Iterator[Finding]:
    yield _check_store(places)
    yield _check_file("registry", places.roles, lambda: registry.load(places))
    yield _check_file("config", config_file(), Config.load)
    yield from _check_targets()
    if wake.is_paused(places):
        yield warning("paused", Phrase("collabd is paused."), Phrase("Run `collabd resume`."))
    if recent := journal.entries(places, since=time.time() - DAY):
        text = Phrase(
            "Failures in the last day: {count}. They are in {log}.", count=len(recent), log=places.log
        )
        yield warning("log", text, SEND_REPORT)


def _check_file(check: str, path: str, load: Callable[[], object]) -> Finding:
    try:
        load()
    except Unreadable as error:
        return problem(check, error.why, Phrase("Mend that file. Mail is held until then."))
    return ok(check, Phrase("{file} is sound, or absent.", file=path))


def _check_targets() -> Iterator[Finding]:
    with contextlib.suppress(Unreadable):
        for channel in Config.load().notify.channels():
            if channel.url is not None and not targets.notifier(channel.url):
                text = Phrase(
                    "In {file}, {channel} names no known service.", file=config_file(), channel=channel.name
                )
                yield problem("notify", text, targets.REMEDY)


def _check_store(places: Places) -> Finding:
    if not os.path.exists(places.store):
        return note("store", Phrase("There is no store yet. The first hook or message makes it."))
    try:
        with contextlib.closing(open_store(places)) as db:
            if damage := faults(db):
                raise sqlite3.DatabaseError(damage[0])
            checks.try_write(db)
    except (CollabError, OSError, sqlite3.Error) as error:
        text = Phrase("{file} cannot be used: {error}", file=places.store, error=str(error))
        return problem("store", text, _store_remedy(places, error))
    return ok("store", Phrase("The store is sound, and took a write."))


def _store_remedy(places: Places, error: Exception) -> Phrase:
    if isinstance(error, CollabError):
        return Phrase("Install the newest collabd.")
    if not isinstance(error, OSError | sqlite3.OperationalError):
        return Phrase(
            "Close the app and move the store.db files elsewhere. Mail that waits in them is not delivered."
        )
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return Phrase("Close the program that has it open.")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return Phrase("Free some space on that disk.")
    return Phrase("Make {bus} writable; for an agent, list it in sandbox.extraAllowWrite.", bus=places.bus)


def check_inbox(places: Places, plan: Plan) -> Iterator[Finding]:
    if kinds := {item.alert.kind for item in open_items(places, plan) if item.alert.level is Level.ALERT}:
        text = Phrase("The inbox has alerts: {kinds}.", kinds=", ".join(sorted(kinds)))
        yield warning("inbox", text, Phrase("Run `collabd inbox`."))
