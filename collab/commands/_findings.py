"""How the findings of a check are shown."""

from __future__ import annotations

from collab.commands._tables import table
from collab.doctor.findings import Finding, Verdict, are_sound
from collab.i18n import _


def findings_data(findings: list[Finding]) -> dict[str, object]:
    rows = [{"check": f.check, "verdict": f.verdict, "text": f.text, "remedy": f.remedy} for f in findings]
    return {"ok": are_sound(findings), "findings": rows}


def finding_lines(findings: list[Finding]) -> list[str]:
    words = {
        Verdict.OK: _("ok"),
        Verdict.NOTE: _("note"),
        Verdict.WARNING: _("WARNING"),
        Verdict.PROBLEM: _("PROBLEM"),
    }
    rows = []
    for finding in findings:
        rows.append((words[finding.verdict], finding.text.local()))
        if finding.remedy:
            rows.append(("", f"→ {finding.remedy.local()}"))
    return table(rows)
