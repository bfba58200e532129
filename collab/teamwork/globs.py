"""Whether two path patterns can name the same file."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from collab.folders import contains


def overlap(one: str, other: str) -> bool:
    """`*` and `?` stay within a name, `**` spans folders, and a folder covers all that is under it.

    A plain path is taken for a folder unless its last name has an extension.
    """
    nested = contains(one, other) or contains(other, one)
    return nested or _meet(_parts(one), _parts(other), "**", _names_meet)


def _parts(pattern: str) -> list[str]:
    parts = pattern.rstrip("/").split("/")
    return parts if {"*", "?"} & set(parts[-1]) or "." in parts[-1][1:] else [*parts, "**"]


def _names_meet(one: str, other: str) -> bool:
    if not {"*", "?"} & set(one + other):
        return one == other
    return _meet(one, other, "*", lambda a, b: a == b or "?" in (a, b))


def _meet(one: Sequence[str], other: Sequence[str], star: str, alike: Callable[[str, str], bool]) -> bool:
    """Walk both patterns at once. A star on either side may take in the other's next item, or end."""
    seen, todo = set(), [(0, 0)]
    while todo:
        i, j = place = todo.pop()
        if place in seen or i > len(one) or j > len(other):
            continue
        if place == (len(one), len(other)):
            return True
        seen.add(place)
        a, b = one[i] if i < len(one) else None, other[j] if j < len(other) else None
        if star in (a, b):
            todo += [(i + 1, j), (i, j + 1)]
        elif a is not None and b is not None and alike(a, b):
            todo.append((i + 1, j + 1))
    return False
