"""Times, for people."""

from __future__ import annotations

import time

from collab.i18n import _
from collab.spans import span


def moment(at: float) -> str:
    return time.strftime("%m-%d %H:%M:%S", time.localtime(at))


def ago(at: float, now: float) -> str:
    return _("{age} ago", age=span(now - at)) if at else _("never")
