"""The `[notify]` section of the config."""

import re
import unicodedata
import zlib
from typing import Annotated, NamedTuple

import msgspec

from collab.i18n import Phrase, _

_HOURS = r"([01]?[0-9]|2[0-4])(?::([0-5][0-9]))?"


class Channel(NamedTuple):
    """`key` and `name` may be stored and shown. `url` is a secret, and is None for the desktop."""

    key: str
    name: Phrase
    url: str | None

    def __repr__(self) -> str:
        return f"<Channel {self.name}>"


class Notify(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    desktop: bool = True
    # Apprise URLs, or bots' webhook addresses.
    targets: tuple[str, ...] = ()
    per_day: Annotated[int, msgspec.Meta(ge=0)] = 10
    quiet_hours: str = ""

    def __post_init__(self) -> None:
        self.is_quiet(0)

    def channels(self) -> list[Channel]:
        targets = [
            Channel(f"{zlib.crc32(url.encode()):08x}", Phrase("target {number}", number=number), url)
            for number, url in enumerate(dict.fromkeys(self.targets), 1)
        ]
        return [Channel("desktop", Phrase("the desktop"), None), *targets] if self.desktop else targets

    def is_quiet(self, time_of_day: float) -> bool:
        if not self.quiet_hours:
            return False
        text = "".join(unicodedata.normalize("NFKC", self.quiet_hours).split())
        found = re.fullmatch(f"{_HOURS}[-–—~至到]{_HOURS}", text)
        if not found:
            raise ValueError(_("quiet_hours must be like 22:00-08:00"))
        start, end = (int(found[at]) * 3600 + int(found[at + 1] or 0) * 60 for at in (1, 3))
        return start <= time_of_day < end if start <= end else not end <= time_of_day < start
