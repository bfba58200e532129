"""Getting a tick to look at the store."""

from __future__ import annotations

import os

from collab import beacons
from collab.files import private
from collab.places import Places


def _touch(path: str) -> None:
    # Written in place: the host's watcher reports a change, and nothing is ever deleted.
    descriptor = private(path, os.O_CREAT | os.O_WRONLY | getattr(os, "O_BINARY", 0))
    try:
        os.write(descriptor, os.urandom(6))
    finally:
        os.close(descriptor)


def poke(places: Places) -> None:
    """Wake the lingering tick, if there is one."""
    _touch(os.path.join(places.pokes, "poke"))


def stamp(places: Places) -> int:
    """A number that changes with every poke, and is never 0."""
    try:
        with open(os.path.join(places.pokes, "poke"), "rb") as file:
            return int.from_bytes(file.read(6)) + 1
    except FileNotFoundError:
        return 1


def ring(places: Places) -> None:
    """Have the host start a tick. Every open session runs a hook for this, so ring sparingly."""
    _touch(os.path.join(places.doorbell, "ring"))


def summon(places: Places) -> bool:
    """Call this after a commit. True if a tick was already lingering.

    A tick puts its beacon out before its last look at the store, so a lit beacon means that it will see
    the commit.
    """
    poke(places)
    lingering = beacons.of_tick(places).is_lit()
    if not lingering and not is_paused(places):
        ring(places)
    return lingering


def is_paused(places: Places) -> bool:
    return os.path.exists(places.paused) and os.path.getsize(places.paused) > 0


def set_paused(places: Places, paused: bool) -> None:
    with open(places.paused, "w", encoding="ascii", opener=private) as file:
        file.write("paused\n" if paused else "")
