"""Edits JSON with comments in place, so that every byte outside the edit stays as it was."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRIVIA = re.compile(rf"(?:[ \t\r\n\ufeff]+|{_COMMENT.pattern})*", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}
_SPACE = " \t\r\n"
_DECODER = json.JSONDecoder()


@dataclass
class Node:
    """A value and its place in the text. `lead` is where its key starts, or else the value itself."""

    value: Any
    start: int
    end: int
    lead: int
    comma: int | None = None
    children: dict[str | int, Node] = field(default_factory=dict)

    def find(self, *path: str | int) -> Node | None:
        if not path:
            return self
        child = self.children.get(path[0])
        return child.find(*path[1:]) if child else None


def parse(text: str) -> Node:
    """Raises json.JSONDecodeError, which names the line."""
    root = _value(text, _skip(text, 0))
    if (rest := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, rest)
    return root


def _skip(text: str, at: int) -> int:
    trivia = _TRIVIA.match(text, at)
    return trivia.end() if trivia else at


def _value(text: str, start: int) -> Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        value, end = _DECODER.raw_decode(text, start)
        return Node(value, start, end, start)
    children: dict[str | int, Node] = {}
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        key, child = _member(text, at) if closer == "}" else (len(children), _value(text, at))
        if key in children:
            raise json.JSONDecodeError("Repeated key", text, at)
        children[key] = child
        at = _skip(text, child.end)
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        elif not text.startswith(closer, at):
            raise json.JSONDecodeError("Expecting ',' delimiter", text, at)
    values = {key: child.value for key, child in children.items()}
    return Node(values if closer == "}" else list(values.values()), start, at + 1, start, None, children)


def _member(text: str, start: int) -> tuple[str, Node]:
    key, end = _DECODER.raw_decode(text, start)
    colon = _skip(text, end)
    if not isinstance(key, str) or not text.startswith(":", colon):
        raise json.JSONDecodeError("Expecting a key and ':'", text, start)
    child = _value(text, _skip(text, colon + 1))
    child.lead = start
    return key, child


def is_blank(text: str, container: Node) -> bool:
    """It holds nothing, not even a comment."""
    return not text[container.start + 1 : container.end - 1].strip(_SPACE)


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def insert(text: str, container: Node, key: str | None, value: object, first: bool = False) -> str:
    """Adds a member, or an element if `key` is None. `remove` undoes it, but for blank space."""
    newline = "\r\n" if "\r\n" in text else "\n"
    outer = _indent(text, container.start)
    last = next(reversed(container.children.values()), None)
    inner = (last and _indent(text, last.lead)) or outer + "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    item = f"\n{label}{json.dumps(value, indent=2, ensure_ascii=False)}".replace("\n", newline + inner)
    if is_blank(text, container):
        return text[: container.start + 1] + item + newline + outer + text[container.end - 1 :]
    at = len(text[: container.end - 1].rstrip(_SPACE))
    if last is None:
        return text[:at] + item + text[at:]
    if first:
        return text[: container.start + 1] + item + "," + text[container.start + 1 :]
    if last.comma is not None:
        return text[:at] + item + "," + text[at:]
    return text[: last.end] + "," + text[last.end : at] + item + text[at:]


def remove(text: str, container: Node, key: str | int) -> str:
    item = container.children[key]
    commas = [each.comma for each in container.children.values() if each.comma and each.comma < item.lead]
    comments = _COMMENT.findall(text, commas[-1] if commas else container.start, item.lead)
    rest = text[item.end :] if item.comma is None else text[item.end : item.comma] + text[item.comma + 1 :]
    head = text[: item.lead]
    # The line break before the item stays if it is what ends a comment.
    if not (comments and comments[-1].startswith("//")) or rest.lstrip(" \t").startswith(("\r", "\n")):
        head = head.rstrip(_SPACE)
    if commas and item.comma is None:
        head = head[: commas[-1]] + head[commas[-1] + 1 :]
    return head + rest
