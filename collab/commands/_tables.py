"""Columns that line up, with Chinese text too."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from collab.commands._output import inert


def _cells(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def clip(text: str, limit: int) -> str:
    """One line, at most `limit` cells wide."""
    text = inert(" ".join(text[: limit * 4].split()))
    if width(text) <= limit:
        return text
    while width(text) > limit - 3:
        text = text[:-1]
    return text + "..."


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)] for row in rows
    )
    return [(indent + "  ".join(cells)).rstrip() for cells in padded]
