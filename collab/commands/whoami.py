from __future__ import annotations

import time
from argparse import Namespace

from collab.commands import always
from collab.commands._findings import finding_lines, findings_data
from collab.commands._output import report
from collab.commands._teams import session_data, session_lines
from collab.doctor import identity
from collab.doctor.findings import are_sound
from collab.host.environment import own_session
from collab.i18n import Phrase, _
from collab.store import read_store
from collab.views.look import look

SUMMARY = Phrase("Say which session this is and what role it has, and check that the host agrees")
EXAMPLES = ("whoami", "whoami --json")
bus_only = always


def run(args: Namespace) -> int:
    if not (own := own_session()):
        line = _("This is not a session's shell. Mail from here is sent as a script's.")
        report(args, {"session": None, "team": None, "role": None} | findings_data([]), line)
        return 0
    asked_at = time.time()
    plan = look(args.places, read_store(args.places), afresh=True, also=[own])
    session = plan.snapshot.session(own)
    findings = identity.check(args.places, plan.snapshot, session, asked_at)
    data = {"session": own} | session_data(plan, session) | findings_data(findings)
    report(args, data, *session_lines(plan, [session]), "", *finding_lines(findings))
    return 0 if are_sound(findings) else 1
