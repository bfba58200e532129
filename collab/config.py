"""config.toml. Every setting is optional."""

import re
import unicodedata
import zlib
from typing import Annotated, Self

import msgspec

from collab.errors import cannot_read
from collab.files import read_text
from collab.i18n import Phrase, _
from collab.model.mail import QUEUE_CAP, SMALLEST_QUEUE_CAP
from collab.model.notifications import Channel
from collab.places import config_file

_HOURS = r"([01]?[0-9]|2[0-4])(?::([0-5][0-9]))?"

Count = Annotated[int, msgspec.Meta(ge=1)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Brakes(Section, frozen=True):
    # A night of 300 messages and a five-minute pulse takes about 400.
    wakeups_per_day: Count = 600
    # Twelve and a half hours of a five-minute pulse.
    timer_wakeups_per_day: Count = 150
    # Turns that two sessions may pass back and forth while doing nothing else.
    exchanges: Count = 16
    queue: Annotated[int, msgspec.Meta(ge=SMALLEST_QUEUE_CAP)] = QUEUE_CAP


class Delivery(Section, frozen=True):
    # If set, only these session ids and role names may be woken.
    wake_only: tuple[str, ...] | None = None
    gateway: bool = True
    acp: bool = False


class Teamwork(Section, frozen=True):
    # Four fifths of the smaller windows among the host's models. The transcript does not give the window.
    hand_over_at_tokens: Count = 130_000
    idle_minutes: Count = 15


class Notify(Section, frozen=True):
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


class Retention(Section, frozen=True):
    days: Count = 30


class Config(Section, frozen=True):
    brakes: Brakes = Brakes()
    delivery: Delivery = Delivery()
    team: Teamwork = Teamwork()
    notify: Notify = Notify()
    retention: Retention = Retention()

    @classmethod
    def load(cls) -> Self:
        text = read_text(config_file())
        try:
            return msgspec.toml.decode(text, type=cls, strict=False) if text else cls()
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise cannot_read(config_file(), error) from None
