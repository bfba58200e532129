"""The targets in `[notify]`: Apprise URLs, and the webhook addresses that group bots hand out."""

from __future__ import annotations

import logging
import re
from typing import TYPE_CHECKING

from collab.i18n import Phrase

if TYPE_CHECKING:
    from apprise import Apprise

# Apprise itself reads the addresses of WeCom and Lark.
_WEBHOOKS = {
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/([\w-]+)/?": r"feishu://\1",
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)(?:&(.*))?": r"dingtalk://\1/?\2",
}
REMEDY = Phrase("Use the bot's whole webhook address, or an Apprise URL.")


def notifier(url: str) -> Apprise | None:
    """None if the URL names no service. Nothing is sent."""
    import apprise

    # Its log and its exceptions quote the URL.
    logging.getLogger("apprise").propagate = False
    url = url.strip()
    for address, rewritten in _WEBHOOKS.items():
        if found := re.fullmatch(address, url):
            url = found.expand(rewritten)
    try:
        made = apprise.Apprise()
        return made if made.add(url) else None
    except Exception:
        return None


def post(url: str, title: str, body: str) -> bool:
    from apprise import NotifyFormat

    target = notifier(url)
    try:
        return bool(target and target.notify(body, title, body_format=NotifyFormat.TEXT))
    except Exception:
        return False
