"""Reads a command line that is exactly one command with literal words, and nothing else.

tree-sitter is more forgiving than a shell: it skips some characters as space. So its tree is trusted only
where every byte is accounted for. It also ends a heredoc at any line that starts like the terminator, so a
quoted heredoc, which has no grammar inside, is taken off first by the shell's own rule.
"""

from __future__ import annotations

import re

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

# NUL cuts an argument short, and bash marks its own quoting with 0x01 and 0x7f.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_GAP = re.compile(rb"[ \t]+(?:\\\n[ \t]*)*")
# Nothing that bash or zsh expands, globs or splits on. zsh expands `=name` to a path.
_BARE = re.compile(r"(?:[A-Za-z0-9_@%+,./:-]|(?<![:=])=|[^\x00-\x7f\s\ufeff])+")
_SINGLE = re.compile(r"'([^']*)'")
_DOUBLE = re.compile(r'"((?:[^"\\$`]|\\[^\r\n])*)"')
_ESCAPE = re.compile(r'\\(["\\$`])')
# On Windows the host turns the backslashes after `C:` into slashes before the shell sees the line.
_DRIVE = re.compile(r"[A-Za-z]:\\")
_HEREDOC = re.compile(r"""[ \t]<<(?P<tabs>-?)[ \t]*(?P<quote>['"])(?P<end>\w+)(?P=quote)[ \t]*\n""", re.ASCII)


class _NotLiteral(Exception):
    pass


def literal_words(line: str) -> list[str] | None:
    """The command's words as the shell would pass them. It may read a quoted heredoc."""
    if _CONTROL.search(line):
        return None
    line = line.strip(" \t\n")
    heredoc = _HEREDOC.search(line)
    # If what stands before it is a whole command, the `<<` is outside any quotes.
    if heredoc and (words := _command(line[: heredoc.start()].rstrip(" \t"))):
        return words if _ends_the_line(heredoc) else None
    return _command(line)


def _ends_the_line(heredoc: re.Match[str]) -> bool:
    *body, last = heredoc.string[heredoc.end() :].split("\n")
    ends = (last.lstrip("\t") if heredoc["tabs"] else last) == heredoc["end"]
    # Git Bash ignores carriage returns, so there a line with one can end the heredoc.
    return ends and all(line.replace("\r", "").strip() != heredoc["end"] for line in body)


def _command(line: str) -> list[str] | None:
    source = line.encode()
    root = Parser(Language(tree_sitter_bash.language())).parse(source).root_node
    try:
        _require(not root.has_error and [child.type for child in root.children] == ["command"])
        command = root.children[0]
        _require(command.byte_range == (0, len(source)))
        _require(not (_DRIVE.search(line) and _may_lose_quoting(command, source)))
        return _words(command, source)
    except _NotLiteral:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _NotLiteral


def _words(command: Node, source: bytes) -> list[str]:
    name, *arguments = command.children
    _require(name.type == "command_name" and name.child_count == 1)
    for before, after in zip(command.children, arguments, strict=False):
        _require(_GAP.fullmatch(source, before.end_byte, after.start_byte))
    return [_word(node, source) for node in (name.children[0], *arguments)]


def _word(node: Node, source: bytes) -> str:
    parts = node.children if node.type == "concatenation" else [node]
    texts = [source[part.start_byte : part.end_byte] for part in parts]
    _require(b"".join(texts) == source[node.start_byte : node.end_byte])
    _require(not re.match(rb"""(?:''|"")*=""", b"".join(texts)))
    return "".join(_part(part.type, text.decode()) for part, text in zip(parts, texts, strict=True))


def _part(kind: str, text: str) -> str:
    if kind == "raw_string" and (quoted := _SINGLE.fullmatch(text)):
        return quoted[1]
    if kind == "string" and (quoted := _DOUBLE.fullmatch(text)):
        return _ESCAPE.sub(r"\1", quoted[1])
    _require(kind in ("word", "number") and (_BARE.fullmatch(text) or text == "\\'"))
    return text.removeprefix("\\")


def _may_lose_quoting(node: Node, source: bytes) -> bool:
    """Whether some backslash here quotes something, and so must not become a slash."""
    text = source[node.start_byte : node.end_byte].decode()
    if node.type == "string":
        return bool(re.search(r'\\["$`]', text))
    if node.type == "word":
        return "\\" in text
    continued = node.type == "command" and "\\\n" in text
    return continued or any(_may_lose_quoting(child, source) for child in node.children)
