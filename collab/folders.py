"""One key for a folder, however its path is spelt and whichever git worktree it is seen through."""

from __future__ import annotations

import functools
import os
import posixpath
import sys
import unicodedata


@functools.lru_cache(maxsize=1024)
def folder_key(path: str) -> str:
    path = _with_drive(os.path.expanduser(path))
    on_drive = path[1:2] == ":"
    if sys.platform == "win32" or not on_drive:
        path = _in_main_checkout(os.path.realpath(path))
    if on_drive or sys.platform == "win32":
        path = path.replace("\\", "/").removeprefix("//?/")
    key = unicodedata.normalize("NFC", posixpath.normpath(path))
    return key.lower() if on_drive or sys.platform in ("win32", "darwin") else key


def contains(outer: str, inner: str) -> bool:
    return bool(outer) and (inner == outer or inner.startswith(outer.rstrip("/") + "/"))


def _with_drive(path: str) -> str:
    """Git Bash spells `D:\\x` as `/d/x`."""
    msys = path[:1] == "/" and path[1:2].isascii() and path[1:2].isalpha() and path[2:3] in ("/", "")
    if msys and (sys.platform == "win32" or not os.path.isdir(path[:2])):
        return f"{path[1]}:/{path[3:]}"
    return path


def _in_main_checkout(path: str) -> str:
    root = path
    while not os.path.lexists(os.path.join(root, ".git")):
        if root == os.path.dirname(root):
            return path
        root = os.path.dirname(root)
    try:
        git_dir = os.path.join(root, _first_line(os.path.join(root, ".git")).removeprefix("gitdir: "))
        common = os.path.realpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))
    except (OSError, UnicodeError):
        # An ordinary checkout has a `.git` folder, and a submodule has no `commondir`.
        return path
    return os.path.normpath(os.path.join(os.path.dirname(common), os.path.relpath(path, root)))


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.readline().strip()
