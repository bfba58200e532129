"""How the inbox's items are shown."""

from __future__ import annotations

from collab.commands._output import inert
from collab.commands._tables import clip, width
from collab.commands._times import ago
from collab.host.desktop import link
from collab.model.alerts import Filed

_START_CELLS, _END_CELLS = 140, 60


def is_finding(kind: str) -> bool:
    """Only findings are ever abridged. Our alerts are short, and an approval must be read whole."""
    return kind == "finding"


def abridged(text: str) -> str:
    """One line, without its middle if it is long: the end often says what to do."""
    line = inert(" ".join(text.split()))
    if width(line) <= _START_CELLS + _END_CELLS:
        return line
    return clip(line, _START_CELLS) + clip(line[::-1], _END_CELLS).removesuffix("...")[::-1]


def item_data(item: Filed) -> dict[str, object]:
    alert = item.alert
    return {
        "id": alert.id,
        "kind": alert.kind,
        "level": alert.level,
        "text": alert.text,
        "at": item.raised_at,
        "session": alert.session,
        "link": alert.session and link(alert.session),
    }


def item_lines(items: list[Filed], now: float, whole: bool = True) -> list[str]:
    lines = []
    for item in items:
        alert = item.alert
        sign = "!" if alert.level.is_pressing else "-"
        details = (alert.id, ago(item.raised_at, now), link(alert.session) if alert.session else "")
        text = " ".join(alert.text.local().split())
        text = abridged(text) if is_finding(alert.kind) and not whole else text
        lines += [f"{sign} {text}", f"  {'  '.join(details).rstrip()}"]
    return lines
