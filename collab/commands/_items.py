"""How the inbox's items are shown."""

from __future__ import annotations

from collab.alerts import Filed, Level
from collab.commands._clock import ago
from collab.host.desktop import link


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


def item_lines(items: list[Filed], now: float) -> list[str]:
    lines = []
    for item in items:
        alert = item.alert
        sign = "!" if alert.level in (Level.ALERT, Level.NOTIFY) else "-"
        details = (alert.id, ago(item.raised_at, now), link(alert.session) if alert.session else "")
        lines += [f"{sign} {' '.join(alert.text.local().split())}", f"  {'  '.join(details).rstrip()}"]
    return lines
