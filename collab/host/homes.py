"""Finding the host's home folder."""

from __future__ import annotations

import os
import sys

PROJECT_FOLDER = ".codebuddy"
_DEFAULTS = ("~/.workbuddy", "~/.workbuddy-ai", "~/.codebuddy")


def from_environment() -> str | None:
    return os.environ.get("WORKBUDDY_CONFIG_DIR") or os.environ.get("CODEBUDDY_CONFIG_DIR")


def of_bundled_python(prefix: str) -> str | None:
    """The app keeps its Python at `<home>/binaries/python/versions/<version>`."""
    home, found, _version = prefix.replace("\\", "/").rpartition("/binaries/python/versions/")
    return os.path.normpath(home) if found else None


def existing() -> list[str]:
    candidates = (from_environment(), of_bundled_python(sys.base_prefix), *_DEFAULTS)
    folders = (os.path.abspath(os.path.expanduser(home)) for home in candidates if home)
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def likeliest() -> str:
    return next(iter(existing()), _DEFAULTS[0])
