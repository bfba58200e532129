"""What a check found. Anything that is wrong has one remedy."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from collab.i18n import Phrase

SEND_REPORT = Phrase("Run `collabd doctor --report`, and put its output in a bug report.")
REINSTALL = Phrase("Run `collabd install`, then open a new session.")


class Verdict(StrEnum):
    OK = "ok"
    # It could not be checked from here, or is only worth knowing.
    NOTE = "note"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(Struct, frozen=True):
    check: str
    verdict: Verdict
    text: Phrase
    remedy: Phrase | None = None


def ok(check: str, text: Phrase) -> Finding:
    return Finding(check, Verdict.OK, text)


def note(check: str, text: Phrase, remedy: Phrase | None = None) -> Finding:
    return Finding(check, Verdict.NOTE, text, remedy)


def warning(check: str, text: Phrase, remedy: Phrase) -> Finding:
    return Finding(check, Verdict.WARNING, text, remedy)


def problem(check: str, text: Phrase, remedy: Phrase) -> Finding:
    return Finding(check, Verdict.PROBLEM, text, remedy)


def are_sound(findings: Iterable[Finding]) -> bool:
    return all(finding.verdict is not Verdict.PROBLEM for finding in findings)
