"""Chinese numerals."""

from __future__ import annotations

import re

_DIGITS = dict(zip("零〇一二两三四五六七八九", "001223456789", strict=True))
DIGIT = f"[{''.join(_DIGITS)}]"


def with_digits(text: str) -> str:
    """Chinese numerals below 100, and years, as digits."""
    return re.sub(f"(?:{DIGIT}|十)+", lambda numeral: _arabic(numeral[0]), text)


def _arabic(numeral: str) -> str:
    tens, ten, units = "".join(_DIGITS.get(char, char) for char in numeral).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens
