"""The `[notify]` section of the config."""

from typing import Annotated

import msgspec


class Notify(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    desktop: bool = True
    # Apprise URLs.
    targets: tuple[str, ...] = ()
    per_day: Annotated[int, msgspec.Meta(ge=0)] = 10
    quiet_hours: str = ""
