"""What a session's title says about its role."""

from __future__ import annotations

import re
import unicodedata
from collections import namedtuple

from collab.model.mail import MAIN

MAIN_NAMES = (MAIN, "主控", "主")
EVERYONE = ("all", "workers", "全体", "所有人")

_SEPARATORS = " ·•・-‐–—_:|/,、~"
# A title's shape has one spelling for each bracket and separator. It is as long as the title.
_SHAPE = str.maketrans("【〔〖】〕〗" + _SEPARATORS.strip(), "[[[]]]" + "-" * len(_SEPARATORS.strip()))
_TITLE = (
    r"(?:(?P<main>\[ *(?:主控|主|main) *]|\(主控\)|主控(?=[- \[(]|$))|\[ *(?:协作|協作|worker) *]|\(协作\))"
    r"[- ]*(?:\[(?P<topic>.*?)][- ]*)?(?P<rest>(?P<word>[^- ]*).*)"
)


class Mark(namedtuple("Mark", "role topic")):
    """`role` is `main`, a worker's name, or `topic/name`. `topic` may name the team."""

    role: str
    topic: str


def _plain(text: str) -> str:
    """One spelling for full-width and half-width forms, with no invisible or outer blanks."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).split())


def fold(name: str) -> str:
    """The form in which two names are compared."""
    return name.strip().lower() if name.isascii() else _plain(name).casefold()


def mark_of(title: str) -> Mark | None:
    # `/fork` adds this to the title, and the window goes on in the fork.
    text = fold(_plain(title[:200])).replace(" (branch)", "")
    found = re.match(_TITLE, text.translate(_SHAPE))
    if not found:
        return None
    topic, rest, word = (text[slice(*found.span(part))].strip() for part in ("topic", "rest", "word"))
    topic = topic.replace("/", "-")
    subject = topic or word
    if found["main"]:
        return Mark(MAIN, subject)
    # What follows a colon is a remark, so that `后端：接续` succeeds `后端`.
    name = rest.partition(":")[0].strip("[]【】 ").replace("/", "-")
    if not name:
        name, topic = topic or "worker", ""
    if name in MAIN_NAMES or name in EVERYONE:
        name = f"worker-{name}"
    return Mark(f"{topic}/{name}" if topic else name, subject)


def short_name(role: str) -> str:
    return role.rpartition("/")[2]


def same_role(one: str, other: str) -> bool:
    """A role may have gained or lost its topic since it was written down."""
    return one in (other, short_name(other)) or other == short_name(one)


def title_for(topic: str, name: str) -> str:
    return f"[主控]-[{topic}]-接续" if name == MAIN else f"[协作]-[{topic}]-{name}"


def role_name(typed: str) -> str:
    return MAIN if fold(typed) in MAIN_NAMES else fold(typed)
