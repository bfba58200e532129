"""Every check that costs no turn, in the order in which one link depends on another."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time

from msgspec import Struct

from collab.decide.plan import Plan
from collab.doctor import bus, events, formats, gateways, installation
from collab.doctor.findings import SEND_REPORT, Finding, problem
from collab.errors import CollabError
from collab.host import transcripts
from collab.i18n import Phrase
from collab.places import Places
from collab.store import read_store
from collab.views.look import look

# A change of format shows first in these.
_NEWEST_TRANSCRIPTS = 20


class Checkup(Struct):
    findings: list[Finding]
    # None if the store or the host could not be read.
    plan: Plan | None = None


def examine(places: Places) -> Checkup:
    checkup = Checkup(list(installation.check_homes(places)))
    if not os.path.isdir(places.home):
        return checkup
    found = checkup.findings
    found += installation.check_hooks(places)
    found += bus.check(places)
    try:
        _look_at_host(places, checkup)
    except (CollabError, OSError, sqlite3.Error) as error:
        if all(finding.check != "store" or not finding.remedy for finding in found):
            found.append(
                problem("host", Phrase("The host cannot be read: {error}", error=str(error)), SEND_REPORT)
            )
    workspaces = [team.workspace for team in checkup.plan.teams if team.workspace] if checkup.plan else []
    found += installation.check_copies(places, [os.getcwd(), *workspaces])
    return checkup


def _look_at_host(places: Places, checkup: Checkup) -> None:
    files, asked_at = transcripts.find_all(places.home), time.time()
    newest = sorted(files, key=lambda session: -files[session].written_at)[:_NEWEST_TRANSCRIPTS]
    with contextlib.closing(read_store(places)) as db:
        plan = checkup.plan = look(places, db, afresh=True, also=newest)
        checkup.findings += events.check(db, plan.snapshot)
        checkup.findings += gateways.check(places, plan, asked_at)
        checkup.findings += formats.check(places, db, plan.snapshot, files)
        checkup.findings += bus.check_inbox(places, plan)
