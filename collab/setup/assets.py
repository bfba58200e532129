"""The files that ship beside the code: SKILL.md, hooks/ and roles/."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def asset_dir() -> Path:
    """A wheel carries them inside the package; a checkout has them at its top."""
    packed = _PACKAGE / "assets"
    return packed if packed.is_dir() else _PACKAGE.parent
