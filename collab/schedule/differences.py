"""How what a watch sees differs from what it saw before."""

from __future__ import annotations

import difflib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from collab.i18n import _
from collab.schedule.sights import cut_size

MAX_CHANGE_CHARS = 4000
# difflib can take quadratic time.
_MAX_COMPARED_LINES = 2000


def difference(before: str, after: str) -> str:
    """Lines with `-` have gone and lines with `+` are new."""
    had, has = cut_size(before), cut_size(after)
    old, new = before.splitlines()[had is not None :], after.splitlines()[has is not None :]
    # The kept end of a long source slides as its size changes. What slid out or in has not changed.
    if has is not None and has >= (had or 0):
        old = old[_slid(old, new, before.endswith("\n")) :]
    elif had is not None and (back := _slid(new, old, after.endswith("\n"))) < len(new):
        new = new[back:]
    lines = list(_changed(old, new, numbered=had is None and has is None))
    if not lines:
        sides = (("-", before, had), ("+", after, has))
        lines = [sign + sight.splitlines()[0] for sign, sight, size in sides if size is not None]
    if [line[0] for line in lines] == ["@", "-", "+"] and len(lines[1]) > MAX_CHANGE_CHARS // 2:
        lines[1:] = _around_first_change(lines[1], lines[2])
    return _within_cap(lines) or _("Only the order or the endings of lines differ.")


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _pair in itertools.takewhile(lambda p: p[0] == p[1], zip(one, other, strict=False)))


def _slid(earlier: list[str], later: list[str], last_is_whole: bool) -> int:
    """How many lines of `earlier` lie before the start of `later`."""
    kept = set(later)
    first_shared = next((at for at, line in enumerate(earlier) if line in kept), len(earlier))
    # Where lines repeat, the first shared one may be the wrong one.
    whole = earlier if last_is_whole else earlier[:-1]
    overlapping = len(whole) - _overlap(whole, later)
    return max(first_shared, overlapping, key=lambda at: _shared_start(earlier[at:], later))


def _overlap(earlier: list[str], later: list[str]) -> int:
    """The length of the longest end of `earlier` that starts `later`, by Knuth, Morris and Pratt."""
    lines, borders = [*later, None, *earlier], [0]
    for line in lines[1:]:
        length = borders[-1]
        while length and line != lines[length]:
            length = borders[length - 1]
        borders.append(length + (line == lines[length]))
    return borders[-1]


def _changed(old: list[str], new: list[str], numbered: bool) -> Iterator[str]:
    # One shared line stays on each side, as context.
    shared = _shared_start(old, new)
    start, end = max(0, shared - 1), max(0, _shared_start(old[shared:][::-1], new[shared:][::-1]) - 1)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _MAX_COMPARED_LINES:
        yield from (f"-{line}" for line in _surplus(old, new))
        yield from (f"+{line}" for line in _surplus(new, old))
        return
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(1):
        yield f"@@ -{start + group[0][1] + 1} +{start + group[0][3] + 1} @@" if numbered else "@@"
        for tag, old_from, old_to, new_from, new_to in group:
            yield from ((" " if tag == "equal" else "-") + line for line in old[old_from:old_to])
            yield from (f"+{line}" for line in new[new_from:new_to] if tag != "equal")


def _surplus(lines: list[str], others: list[str]) -> Iterator[str]:
    unmatched = Counter(others)
    for line in lines:
        unmatched[line] -= 1
        if unmatched[line] < 0:
            yield line


def _around_first_change(old: str, new: str) -> list[str]:
    """For a source that is one long line, as JSON often is."""
    start = max(1, 1 + _shared_start(old[1:], new[1:]) - 200)
    return [f"{line[0]}…{line[start : start + MAX_CHANGE_CHARS // 3]}…" for line in (old, new)]


def _within_cap(lines: list[str]) -> str:
    """Context goes first, and new lines have most of the room."""
    if len(text := "\n".join(lines)) <= MAX_CHANGE_CHARS:
        return text
    gone, come = ("\n".join(line for line in lines if line[0] == sign) for sign in "-+")
    room = max(MAX_CHANGE_CHARS // 8, MAX_CHANGE_CHARS - len(come))
    parts = _both_ends(gone, room), _both_ends(come, MAX_CHANGE_CHARS - min(room, len(gone)))
    return "\n".join(filter(None, parts))


def _both_ends(text: str, room: int) -> str:
    """For lines that have one sign. The newest lines of a log are its last."""
    if len(text) <= room:
        return text
    gap = _("[{count} more characters]", count=len(text) - room)
    return f"{text[: room // 4]}…\n{gap}\n{text[0]}…{text[room // 4 - room :]}"
