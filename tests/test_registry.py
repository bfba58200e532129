"""roles.json and config.toml, as people save them."""

import json
import os
import time
from pathlib import Path

import pytest

from collab import config, files
from collab.layout import asset
from collab.places import config_file


def test_roles_saved_by_notepad(world):
    main = world.session()
    team = {"workspace": str(world.workspace) + os.sep, "note": "mine", "roles": {"Main ": main.id.upper()}}
    text = json.dumps({"version": 1, "teams": {"shop": team}}, indent=2, ensure_ascii=False)
    world.roles_file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    world.session()
    assert world.deliver("main", "hi")["session"] == main.id
    assert json.loads(world.roles_file.read_text("utf-8-sig"))["teams"]["shop"]["note"] == "mine"


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b'{\n"version": 1,\n"teams": {,}\n}', "line 3"),
        ('{"teams": {"商城": {}}}'.encode("gbk"), "not UTF-8"),
        (b'{"version": 2, "teams": {}}', "version"),
        (b'{"teams": {"a": {"roles": {"main": 7}}}}', "Expected `str | null`"),
        (b'{"teams": {"a": {"roles": {"main": "x", "main": "y"}}}}', "main is given twice"),
        (b'{"teams": {"a": {"role": {"main": "x"}}}}', "`roles`"),
        (b'{"teams": {"a": {"workspace": "D:\\temp\\new", "roles": {}}}}', "backslash"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(8),
)
def test_a_broken_registry_is_left_alone_and_holds_mail(world, data, complaint):
    main = world.session("[主控]")
    world.roles_file.write_bytes(data)
    sent = world.deliver("main", "hi")
    assert sent["state"] == "queued" and complaint in sent["reason"]
    assert complaint in world.alerts("unreadable")[0]["text"]
    assert world.run("join", "x", session=main).code == 1
    assert world.roles_file.read_bytes() == data

    world.roles_file.write_bytes(b"")
    world.tick()
    assert world.state(sent["id"]) == "handled" and world.alerts() == []


def test_a_reader_of_the_registry_leaves_no_half_finished_handover(world, monkeypatch):
    old = world.session("[主控]-旧")
    world.tick()
    new = world.session("[主控]-新")

    def refuse(source, target):
        raise PermissionError("the file is open")

    with world.roles_file.open("rb"), monkeypatch.context() as patch:
        patch.setattr(time, "sleep", lambda seconds: None)
        if os.name != "nt":
            patch.setattr(os, "replace", refuse)
        assert world.deliver("main", "hi")["session"] == new.id
        assert world.registered() == {"main": old.id}
        assert world.db.execute("SELECT kind FROM alerts").fetchall() == [("roles-unwritable",)]
        assert world.tick().owed
    world.tick()
    assert world.registered()["main"] == new.id
    assert [alert["kind"] for alert in world.alerts()] == ["main-changed"]


@pytest.fixture
def refusals(monkeypatch):
    """Makes a call on roles.json fail as on Windows, until the caller has paused once."""
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)

    def refuse(owner, name, real):
        def call(path, *rest, **options):
            if "roles.json" in str(path) and not pauses:
                raise PermissionError(13, "Permission denied")
            return real(path, *rest, **options)

        monkeypatch.setattr(owner, name, call, raising=False)
        return pauses

    return refuse


def test_a_send_that_meets_a_handover_is_accepted(world, refusals):
    world.session("[主控]")
    pauses = refusals(files, "open", open)
    assert world.run("send", "main", "hi").code == 0 and pauses


def test_a_handover_waits_for_a_reader_that_is_soon_done(world, refusals):
    main = world.session("[主控]")
    pauses = refusals(os, "replace", os.replace)
    world.tick()
    assert world.registered() == {"main": main.id} and pauses
    assert world.db.execute("SELECT kind FROM alerts").fetchall() == []


def test_the_example_registry_is_valid(world):
    world.roles_file.write_bytes((Path(asset()) / "roles" / "roles.example.json").read_bytes())
    assert [team["name"] for team in world.ask("status")["teams"]] == ["shop", "blog"]


def test_config_saved_by_notepad(world):
    Path(config_file()).write_bytes("# 预算\r\n[brakes]\r\nwakeups_per_day = 7\r\n".encode("utf-8-sig"))
    assert config.Config.load().brakes.wakeups_per_day == 7


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [("[delivery]\nwake_onyl = []", "wake_onyl"), ("[brakes\n", "line 1"), ("[brakes]\nqueue = 0", "queue")],
)
def test_a_broken_config_holds_mail_and_names_the_cause(world, toml, complaint):
    world.session("[主控]")
    world.configure(toml)
    assert complaint in world.deliver("main", "hi")["reason"] and world.alerts("unreadable")
