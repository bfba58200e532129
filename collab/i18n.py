"""Texts for people and agents. English is the source; catalogues under `locale/` translate it."""

from __future__ import annotations

import functools
import gettext
import os
import sys
from enum import StrEnum

_LOCALE_DIR = os.path.join(os.path.dirname(__file__), "locale")


def language() -> str:
    """`zh` or `en`: COLLABD_LANG, else the locale variables, else the system's display language."""
    for variable in ("COLLABD_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        value = os.environ.get(variable, "")
        if value and value.split(".")[0] not in ("C", "POSIX"):
            return "zh" if value.lower().startswith("zh") else "en"
    return "zh" if _system_is_chinese() else "en"


@functools.cache
def _system_is_chinese() -> bool:
    # Apps started from the desktop get no locale variables on Windows or macOS.
    if sys.platform == "win32":
        import ctypes

        lang_chinese = 0x04
        return bool(ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == lang_chinese)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows only if/elif/else on the platform
        import plistlib

        try:
            with open(os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist"), "rb") as file:
                return str(plistlib.load(file)["AppleLanguages"][0]).startswith("zh")
        except (OSError, LookupError, ValueError):
            return False
    else:
        return False


@functools.cache
def _catalogue(lang: str) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    return gettext.translation("collabd", _LOCALE_DIR, [lang], fallback=True)


def translate(template: str) -> str:
    return _catalogue(language()).gettext(template)


def _(template: str, /, **values: object) -> str:
    """The text in the reader's language, for printing now."""
    local = {name: value.local() if isinstance(value, Phrase) else value for name, value in values.items()}
    return translate(template).format(**local)


class Phrase:
    """A text that is kept and read later. `str()` is English, as JSON is; `local()` is the reader's."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: str | int | Phrase) -> None:
        self.template = template
        self.values = values

    def local(self) -> str:
        return _(self.template, **self.values)

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Phrase({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash(self.template)


def verbatim(text: str) -> Phrase:
    """Someone else's words, where a phrase is expected."""
    return Phrase("{text}", text=text)


class Worded(StrEnum):
    """States that people are shown. Each value is its own English text."""

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.value)
