"""One notification: its text, and sending it on one channel."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from collab.host.credentials import without_password
from collab.host.desktop import link
from collab.i18n import _
from collab.model.alerts import Alert
from collab.model.notifications import Channel, NotificationState
from collab.notify import desktop, targets
from collab.places import Places

_TITLE = "collabd"
# WeCom takes 2,048 bytes, which must hold the links too.
_TEXT_BYTES = 1500
# Feishu and WeCom read these as mentions of the whole group.
_MENTION = re.compile(r"<(?=\s*(?:at\b|@))", re.IGNORECASE)


def send(places: Places, channel: Channel, items: Sequence[Alert]) -> NotificationState:
    links = [link(item.session) if item.session else None for item in items]
    parts = [
        "\n".join(
            filter(
                None,
                [_line(without_password(places.home, item.text.local()), _TEXT_BYTES // len(items)), opens],
            )
        )
        for item, opens in zip(items, links, strict=True)
    ]
    board = Path(places.board).as_uri() if os.path.exists(places.board) else None
    body = "\n\n".join([*parts, _("Board: {link}", link=board)] if board else parts)
    if channel.url is None:
        return desktop.show(_TITLE, body, next(filter(None, links), board))
    return NotificationState.SENT if targets.post(channel.url, _TITLE, body) else NotificationState.FAILED


def _line(said: str, limit: int) -> str:
    words = said.split()
    text = _MENTION.sub("＜", "".join(char for char in " ".join(words) if char.isprintable())).encode()
    # The end says what to do, so it is the middle that goes.
    clipped = text if len(text) <= limit else "…".encode().join([text[: limit // 2], text[-limit // 2 :]])
    return clipped.decode(errors="ignore")
