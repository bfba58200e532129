"""Stored data keeps opening. A change to the schema needs a new format version and a migration."""

import contextlib
import re
import sqlite3
from pathlib import Path

import pytest

from collab.places import Places
from collab.store import FORMAT_VERSION, open_store

SAMPLES = [
    Path(__file__).parent / "data" / f"store-{version}.sql" for version in range(1, FORMAT_VERSION + 1)
]


@pytest.fixture(params=SAMPLES, ids=lambda path: path.stem)
def old(request, tmp_path):
    places = Places(str(tmp_path / "old"))
    places.create()
    with contextlib.closing(sqlite3.connect(places.store)) as db:
        db.executescript(request.param.read_text(encoding="utf-8"))
    return places


def schema(db):
    rows = db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
    return sorted(" ".join(re.sub("--.*", "", sql).split()) for (sql,) in rows)


def test_an_old_store_ends_up_with_the_schema_of_a_new_one(world, old):
    with contextlib.closing(open_store(old)) as db:
        assert schema(db) == schema(world.db)


def test_what_an_old_store_holds_can_be_read(world, old):
    shown = world.run("export", "--home", old.home).out
    assert "Payments wait." in shown and "Drop orders_old" in shown
    bodies = {one["body"]: one["state"] for one in world.ask("log", "--home", old.home)["messages"]}
    assert (bodies["测试通过"], bodies["Still waiting"]) == ("handled", "queued")
    planned = world.run("--tick", "--dry-run", "--home", old.home)
    assert planned.code == 0 and "standup" in planned.out
