"""The bundle for a bug report. It holds counts, states and our own templates, never anyone's words."""

from __future__ import annotations

import contextlib
import locale
import os
import platform
import re
import sqlite3
import sys
from collections import Counter

from collab import __version__, journal
from collab.decide.delivery import route_to
from collab.decide.plan import Plan
from collab.decide.snapshot import Session
from collab.doctor.checkup import Checkup
from collab.host import credentials, desktop, shapes, transcripts
from collab.host.engines import Engine
from collab.model.mail import MAIN
from collab.places import Places
from collab.store import checks, read_store, signals

_LAST_FAILURES = 20
_FRAME = re.compile(r'^  File ".*[\\/](\w+\.py)", line (\d+), in \w+$', re.MULTILINE)
_EXCEPTION = re.compile(r"^[\w.]+(?:Error|Exception)\b", re.MULTILINE | re.ASCII)


def bundle(places: Places, checkup: Checkup) -> dict[str, object]:
    return {
        "versions": {
            "collabd": __version__,
            "python": platform.python_version(),
            "sqlite": sqlite3.sqlite_version,
        },
        "platform": sys.platform,
        "encoding": locale.getencoding(),
        "has_password": bool(credentials.password(places.home)),
        "has_desktop_database": os.path.exists(desktop.path(places.home)),
        "findings": [
            {"check": f.check, "verdict": f.verdict, "text": f.text.template} for f in checkup.findings
        ],
        "failures": [_failure(*entry) for entry in journal.entries(places)[-_LAST_FAILURES:]],
        **(_state(places, checkup.plan) if checkup.plan else {}),
    }


def _failure(at: str, event: str, detail: str) -> dict[str, object]:
    frames = [f"{file}:{line}" for file, line in _FRAME.findall(detail)]
    return {"at": at, "event": event, "exceptions": _EXCEPTION.findall(detail), "frames": frames}


def _state(places: Places, plan: Plan) -> dict[str, object]:
    snapshot, files = plan.snapshot, transcripts.find_all(places.home)
    with contextlib.closing(read_store(places)) as db:
        fired, counts = signals.last_fired(db), checks.mail_counts(db)
    return {
        "seconds_since_event": {event: round(snapshot.now - at) for event, at in fired.items()},
        "engines": [_engine(engine) for engine in snapshot.engines.values()],
        "strange_pid_files": [shapes.of_file(path) for path in snapshot.strange_files],
        "sessions": [
            _session(plan, session, files.get(session.id)) for session in snapshot.sessions.values()
        ],
        "mail": counts,
        "reasons": Counter(message.reason.template for message in snapshot.mail if message.reason),
        "alerts": Counter(alert.kind for alert in plan.alerts),
    }


def _engine(engine: Engine) -> dict[str, object]:
    return {
        "pid": engine.pid,
        "gateway": engine.gateway,
        "resident": engine.resident,
        "answers_doorbell": engine.answers_doorbell,
    }


def _session(plan: Plan, session: Session, file: transcripts.Transcript | None) -> dict[str, object]:
    held, reading = plan.teams.held_by(session.id), session.reading
    is_doubtful = reading.strange or not reading.understood or session.is_open
    return {
        "role": held and (MAIN if held[1].key == MAIN else "worker"),
        "presence": session.presence,
        "activity": session.activity,
        "tail": reading.tail,
        "route": route_to(plan.snapshot, session) if session.is_open else None,
        "pid": session.engine and session.engine.pid,
        "bytes": file and file.size,
        "understood": reading.understood,
        "strange": reading.strange,
        "shapes": shapes.of_file(file.path) if file and is_doubtful else {},
    }
