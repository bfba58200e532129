"""Where our files live. Paths are strings, because importing pathlib is a tenth of a `send`."""

from __future__ import annotations

import os

from collab.host import homes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from platformdirs import PlatformDirsABC


class Places:
    """The bus of one host home. Agents can write there, so it holds data and never a command."""

    def __init__(self, home: str) -> None:
        self.home = os.path.abspath(home)
        self.bus = os.path.join(self.home, "collab")
        self.store = os.path.join(self.bus, "store.db")
        self.roles = os.path.join(self.bus, "roles.json")
        self.lock = os.path.join(self.bus, "tick.lock")
        self.log = os.path.join(self.bus, "collabd.log")
        self.paused = os.path.join(self.bus, "paused")
        self.board = os.path.join(self.bus, "board.html")
        self.beacons = os.path.join(self.bus, "beacons")
        # The lingering tick watches `pokes`; the host watches `doorbell`. Neither is ever deleted.
        self.pokes = os.path.join(self.bus, "pokes")
        self.doorbell = os.path.join(self.bus, "doorbell")
        # One line of session ids, which hook.sh reads to learn whether a Stop has mail to hand over.
        self.turn_end = os.path.join(self.bus, "turn-end")

    def create(self) -> None:
        for folder in (self.bus, self.beacons, self.pokes, self.doorbell):
            os.makedirs(folder, mode=0o700, exist_ok=True)


def config_dir() -> str:
    """Config, the home in use, and the commands that jobs run: out of a sandboxed agent's reach."""
    return os.environ.get("COLLABD_CONFIG_DIR") or _platform().user_config_dir


def config_file() -> str:
    return os.path.join(config_dir(), "config.toml")


def data_dir() -> str:
    """The runtime that hooks execute."""
    return os.environ.get("COLLABD_DATA_DIR") or _platform().user_data_dir


def _platform() -> PlatformDirsABC:
    import platformdirs

    return platformdirs.PlatformDirs("collabd", appauthor=False)


def home_record() -> str:
    """The file in which `install` notes the home, for scripts that run outside the host."""
    return os.path.join(config_dir(), "home")


def find_places(chosen: str | None = None) -> Places:
    home = chosen or os.environ.get("COLLABD_HOME") or homes.from_environment() or _recorded_home()
    return Places(os.path.expanduser(home or homes.likeliest()))


def _recorded_home() -> str | None:
    try:
        with open(home_record(), encoding="utf-8") as file:
            return file.read().strip()
    except FileNotFoundError:
        return None
