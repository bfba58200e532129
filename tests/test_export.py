import json
import os
import stat
import tracemalloc

import pytest

from collab.commands._parser import parse
from collab.store import export, read_store
from tests.fakehost import PASSWORD
from tests.history import finished, led_team


def exported(world, **options):
    done = world.run("export", **options)
    assert done.code == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def test_every_table_is_exported_or_named_as_a_cache(world):
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    assert sorted(name for (name,) in world.db.execute(query)) == sorted(export.TABLES + export.CACHES)


def test_every_row_is_there_and_readable(world, monkeypatch):
    main, worker = led_team(world, "api")
    worker.close()
    world.ask("task", "add", "结算页面", session=main)
    world.ask("job", "add", "hourly", "--every", "1h", "--to", "main", "--text", "look")
    held = world.deliver("api", "第一行\n\x1b[2J\u2028")["id"]
    monkeypatch.setenv("COLLABD_LANG", "zh")
    header, *lines = exported(world)
    tables = {table: [line for line in lines if line["table"] == table] for table in export.TABLES}
    assert header["format"] == 1
    for table, rows in tables.items():
        assert len(rows) == world.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    [message] = [row for row in tables["messages"] if row["id"] == held]
    assert "not open" in message["reason"]
    assert {"table": "bodies", "message": message["seq"], "text": "第一行\n\x1b[2J\u2028"} in tables["bodies"]
    assert (tables["jobs"][0]["spec"]["name"], tables["tasks"][0]["title"]) == ("hourly", "结算页面")


@pytest.mark.parametrize("known_from", ["environment", "settings"])
def test_a_pasted_password_is_left_out(world, known_from):
    led_team(world)
    finished(world, f"curl -H 'Authorization: Bearer {PASSWORD}'")
    if known_from == "settings":
        (world.home / "settings.json").write_text(json.dumps({"gateway": {"password": PASSWORD}}))
    text = json.dumps(exported(world, password=PASSWORD if known_from == "environment" else None))
    assert PASSWORD not in text
    assert "Bearer [password]" in text


def test_out_is_private_utf8_and_streamed(world):
    led_team(world)
    with world.db:
        for _count in range(200):
            finished(world, "汉" * 50_000)
    file = world.root / "all.jsonl"
    file.write_text("an older, public file")
    world.run("export", "--out", file)
    tracemalloc.start()
    assert world.ask("export", "--out", file) == {"file": str(file)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert file.read_bytes().count("汉".encode()) == 200 * 50_000
    assert peak < 3_000_000
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_it_is_of_one_moment_and_holds_up_no_sender(world):
    led_team(world)
    finished(world)
    db = read_store(world.places)
    rows = export.rows(db)
    next(rows)
    world.send("main", "later")
    assert [row["text"] for row in rows if row["table"] == "bodies"] == ["old news"]
    db.close()


def test_a_bad_out_is_refused_and_spares_the_store(world):
    led_team(world)
    finished(world)
    assert "collabd's own files" in world.run("export", "--out", world.places.store).err
    assert "cannot be written" in world.run("export", "--out", world.root / "no" / "such").err
    assert world.stored() == 1


@pytest.mark.parametrize(("argv", "unprompted"), [([], True), (["--out", "x"], False), (["--out="], False)])
def test_only_stdout_needs_no_permission(argv, unprompted):
    args = parse(["export", *argv])
    assert args.command.bus_only(args) is unprompted
