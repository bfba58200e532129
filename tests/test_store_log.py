"""SQLite's write-ahead log stays short, and is never moved into the database while a commit could race it."""

import contextlib
import gc
import os
import sqlite3
import subprocess
import sys

from collab import store
from collab.model.mail import MAX_BODY_BYTES


def log_bytes(world):
    return os.path.getsize(f"{world.places.store}-wal")


def write(db, size):
    with db:
        db.execute("INSERT OR REPLACE INTO facts VALUES ('ballast', randomblob(?))", (size,))


def is_writable(path):
    with contextlib.closing(sqlite3.connect(path, timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        return True


def test_it_does_not_grow_from_one_short_process_to_the_next(world):
    world.session("[主控]")
    world.tick()
    world.db.close()
    gc.collect()
    for _ in range(6):
        command = [sys.executable, "-m", "collab", "send", "main", "--quiet"]
        subprocess.run(command, input=b"x" * 3_000_000, capture_output=True, check=True)
    assert log_bytes(world) < 9_000_000


def test_it_does_not_grow_in_a_process_that_stays(world):
    for _ in range(30):
        write(world.db, 1_000_000)
    assert log_bytes(world) < 6_000_000


def test_a_commit_makes_no_checkpoint_of_its_own(world):
    size = os.path.getsize(world.places.store)
    write(world.db, MAX_BODY_BYTES)
    assert os.path.getsize(world.places.store) == size


def test_no_one_can_commit_during_a_checkpoint(world, monkeypatch):
    connect, chances = store._connect, []

    def watch(statement):
        if "wal_checkpoint" in statement:
            chances.append(is_writable(world.places.store))

    def watched(path):
        db = connect(path)
        db.set_trace_callback(watch)
        return db

    monkeypatch.setattr(store, "_connect", watched)
    with contextlib.closing(store.open_store(world.places)) as db:
        write(db, MAX_BODY_BYTES)
        write(db, 1)
    assert chances == [False]


def test_a_slow_reader_holds_up_no_write(world):
    write(world.db, 1)
    with contextlib.closing(store.read_store(world.places)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM facts").fetchall()
        for _ in range(3):
            write(world.db, MAX_BODY_BYTES)
        assert reader.execute("SELECT length(value) FROM facts WHERE name = 'ballast'").fetchone() == (1,)
    # The first may fill the log again, where SQLite is built to zero what it frees.
    write(world.db, 1)
    write(world.db, 1)
    assert log_bytes(world) < 6_000_000
