"""config.toml. Every setting is optional."""

from __future__ import annotations

import os
from typing import Annotated, Self

import msgspec

from collab.errors import Unreadable
from collab.i18n import Phrase
from collab.model.mail import SMALLEST_QUEUE_CAP
from collab.notify.settings import Notify
from collab.places import config_dir
from collab.textfiles import read_text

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
    queue: Annotated[int, msgspec.Meta(ge=SMALLEST_QUEUE_CAP)] = 1000


class Delivery(Section, frozen=True):
    # If set, only these session ids and role names may be woken.
    wake_only: tuple[str, ...] | None = None
    gateway: bool = True
    acp: bool = False


class Team(Section, frozen=True):
    # Four fifths of the smaller windows among the host's models. The transcript does not give the window.
    hand_over_at_tokens: Count = 130_000
    idle_minutes: Count = 15


class Retention(Section, frozen=True):
    days: Count = 30


class Config(Section, frozen=True):
    brakes: Brakes = Brakes()
    delivery: Delivery = Delivery()
    team: Team = Team()
    notify: Notify = Notify()
    retention: Retention = Retention()

    @classmethod
    def load(cls) -> Self:
        text = read_text(path())
        try:
            return msgspec.toml.decode(text, type=cls, strict=False) if text else cls()
        except msgspec.DecodeError as error:
            raise Unreadable(
                Phrase("{file} cannot be read: {error}", file=path(), error=str(error))
            ) from None


def path() -> str:
    return os.path.join(config_dir(), "config.toml")
