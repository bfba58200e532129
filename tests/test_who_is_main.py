import gc
import json
import shutil
import subprocess
import time

import pytest

from collab.folders import contains, folder_key
from collab.host import desktop
from collab.model.titles import mark_of
from tests.fakehost import PASSWORD


@pytest.mark.parametrize(
    "title",
    [
        "主控 · 机制线",
        "[主控]-[机制线]-接续：…",
        "【主控】商城",
        "[主]-x",
        "[Main] shop",
        "［ｍａｉｎ］",
        " \u200b[主控]",
        "主控：商城",
        "主控",
    ],
)
def test_titles_that_claim_main(title):
    assert mark_of(title).role == "main"


@pytest.mark.parametrize(
    "title", ["讨论[主控]命名", "主控板调试", "Main menu bug", "main: fix", "(main) merge", "主 题", ""]
)
def test_titles_that_claim_nothing(title):
    assert mark_of(title) is None


@pytest.mark.parametrize(
    ("title", "role"),
    [
        ("[协作]-[商城]-后端", "商城/后端"),
        ("【协作】－【商城】－后端：接续", "商城/后端"),
        ("[协作]-API", "api"),
        ("[协作]-[测试]", "测试"),
        ("[worker] main", "worker-main"),
    ],
)
def test_a_workers_title_names_its_role(title, role):
    assert mark_of(title).role == role


def test_a_title_beats_the_registry_and_the_old_main_becomes_a_worker(world):
    registered, titled = world.session(), world.session("[主控]")
    world.register(main=registered)

    assert world.deliver("main", "hi")["session"] == titled.id
    world.tick()
    roles = world.registered()
    assert roles.pop("main") == titled.id and list(roles.values()) == [registered.id]
    [alert] = world.alerts()
    assert alert["kind"] == "main-changed"
    assert registered.id in alert["text"] and titled.id[-8:] in alert["text"] and "title" in alert["text"]
    assert registered.posts == []


def test_activity_and_rewording_do_not_renew_a_claim(world):
    old, new = world.session("[主控]-旧"), world.session("[主控]-新")
    world.tick()
    world.passes(5)
    old.turn("I am typing here")
    old.rename("[主控] 已交接")
    assert world.deliver("main", "hi")["session"] == new.id


def test_a_title_lost_and_taken_again_between_ticks_is_a_new_claim(world):
    old, _new = world.session("[主控]-旧"), world.session("[主控]-新")
    world.tick()
    world.passes(5)
    old.rename("plain")
    old.rename("[主控]-又是我")
    assert world.deliver("main", "hi")["session"] == old.id


@pytest.mark.parametrize("seen_open", [True, False])
def test_a_newer_claim_that_has_closed_holds_the_mail(world, seen_open):
    old = world.session("[主控]-旧")
    world.tick()
    new = world.session("[主控]-自动化", open=seen_open)
    if seen_open:
        world.tick()
        new.close()

    trace = world.deliver("main", "hi")
    assert trace["state"] == "queued" and "[主控]-自动化" in trace["reason"]
    [alert] = world.alerts("main-not-live")
    assert alert["session"] == new.id and "open it" in alert["text"]
    assert old.copies(trace["id"]) == 0


@pytest.mark.parametrize(
    "end",
    [
        lambda world, new: new.rename("just a chat"),
        lambda world, new: world.desktop(new, deleted_at=1),
        lambda world, new: world.desktop(new, status="Archived"),
        lambda world, new: (new.close(), new.transcript.unlink()),
    ],
    ids=["renamed", "deleted", "archived", "transcript removed"],
)
def test_when_the_newer_claim_ends_the_older_is_main_again(world, end):
    old, new = world.session("[主控]-旧"), world.session("[主控]-新")
    world.tick()
    end(world, new)
    assert world.deliver("main", "hi")["session"] == old.id
    [alert] = world.alerts("main-changed")
    assert alert["session"] == old.id


def test_with_nothing_live_that_is_the_reason(world):
    world.register(main=world.session(open=False))
    sent = world.ask("send", "main", "hi")
    assert sent["state"] == "queued" and "no session is live" in sent["reason"]
    # No hook will ever run, so `send` itself has filed the alert.
    assert world.db.execute("SELECT kind FROM alerts").fetchall() == [("main-not-live",)]


def test_two_untitled_sessions_make_nobody_main(world):
    one, other = world.session(), world.session()
    assert world.deliver("main", "hi")["state"] == "queued"
    [alert] = world.alerts("main-not-live")
    assert one.id in alert["text"] and other.id in alert["text"]
    assert world.ask("--tick", "--dry-run", password=PASSWORD)["teams"][0]["main"] == {
        "session": None,
        "source": None,
    }


def test_the_only_other_session_is_main_of_a_team_that_never_had_one(world):
    lead, sender, _worker = world.session(), world.session(), world.session("[协作]-后端")
    assert world.deliver("main", "hi", session=sender)["session"] == lead.id
    assert not world.roles_file.exists()


def test_a_team_that_has_had_a_main_never_falls_back_on_the_workspace(world):
    main, bystander = world.session("[主控]"), world.session()
    world.tick()
    world.desktop(main, deleted_at=1)
    assert world.deliver("main", "hi")["state"] == "queued"
    assert bystander.posts == []


def test_the_desktops_titles(world):
    renamed, ai_titled = world.session(), world.session()
    world.desktop(renamed, title="plain", deleted_at=0)
    world.desktop(ai_titled, title="[主控] made by the AI", custom_title="")
    first = world.session("[主控]-first")
    assert world.deliver("main", "one")["session"] == first.id

    # Older than `first`, but renamed after it.
    world.desktop(renamed, custom_title="[主控]-renamed")
    assert world.deliver("main", "two")["session"] == renamed.id

    automation = world.session()
    world.desktop(automation, title="[主控]-automation", is_background_automation=1)
    assert world.deliver("main", "three")["session"] == automation.id
    assert sorted(path.name for path in world.home.glob("workbuddy*")) == ["workbuddy.db"]


def test_an_unreadable_desktop_database_holds_mail_and_keeps_the_order_of_claims(world):
    old, new = world.session(), world.session()
    world.desktop(old, custom_title="[主控]-旧")
    world.desktop(new, custom_title="[主控]-新")
    world.tick()
    file = world.home / "workbuddy.db"
    good = file.read_bytes()
    file.write_bytes(b"not a database" * 100)
    sent = world.deliver("main", "hi")
    assert "workbuddy.db cannot be read" in sent["reason"] and world.alerts("unreadable")

    file.write_bytes(good)
    world.tick()
    assert world.trace(sent["id"])["session"] == new.id


def test_role_set_is_refused_while_an_open_session_claims_main(world):
    titled, other = world.session("[主控]"), world.session()
    refused = world.run("role", "set", "main", other.id, password=PASSWORD)
    assert refused.code == 1 and "title claims main" in refused.err

    titled.close()
    world.ask("role", "set", "main", other.id, password=PASSWORD)
    titled.open()
    assert world.deliver("main", "hi")["session"] == other.id
    assert world.deliver("main", "hi", session=world.session("[主控]-newer"))["session"] != other.id


def test_join_registers_the_calling_session(world):
    world.session("[主控]")
    tester = world.session()
    assert world.run("join", "测试").code == 1
    world.ask("join", "测试", session=tester)
    assert world.deliver("测试 ", "hi")["session"] == tester.id
    world.ask("role", "unset", "测试")
    world.tick()
    assert world.run("send", "测试", "hi").code == 1


def test_names_are_matched_loosely_but_never_guessed(world):
    main = world.session("[主控]-商城")
    api, _ui, _ = (
        world.session(f"[协作]-{name}") for name in ("[商城]-后端API", "[商城]-测试", "[博客]-测试")
    )
    world.tick()

    typo = world.run("send", "mian", "hi")
    assert typo.code == 1 and "main, 后端api" in typo.err
    ambiguous = world.run("send", "测试", "hi")
    assert ambiguous.code == 1 and "商城/测试" in ambiguous.err and "博客/测试" in ambiguous.err
    assert world.stored() == 0
    for name, session in [
        ("Main", main),
        ("主控", main),
        ("[主控]", main),
        ("@后端api", api),
        ("ａｐｉ", api),
        (api.id, api),
        (api.id[-8:], api),
    ]:
        assert world.deliver(name, "hi")["session"] == session.id


def test_a_worker_is_succeeded_by_a_newer_title(world):
    old = world.session("[协作]-[商城]-后端", open=False)
    sent = world.send("后端", "hi")
    new = world.session("[协作]-[商城]-后端：接续")
    old.open()
    world.tick()
    assert world.trace(sent)["session"] == new.id


def test_spellings_of_one_windows_folder():
    workspace = folder_key("D:\\项目\\app")
    assert folder_key("/d/项目/app") == folder_key("d:/项目/APP/") == workspace
    assert contains(workspace, folder_key("d:/项目/app/src"))
    assert not contains(workspace, folder_key("d:/项目/app2"))


def test_subfolders_and_worktrees_are_one_team(world):
    tree = world.root / "tree"
    git_dir = world.workspace / ".git" / "worktrees" / "tree"
    for folder in (git_dir, tree / "src", world.workspace / "src"):
        folder.mkdir(parents=True)
    (git_dir / "commondir").write_text("../..\n")
    (tree / ".git").write_text(f"gitdir: {git_dir.as_posix()}\n", encoding="utf-8")
    main, worker = world.session("[主控]"), world.session("[协作]-后端", cwd=tree)

    for cwd in (world.workspace / "src", tree, tree / "src"):
        assert world.deliver("main", "hi", cwd=cwd)["session"] == main.id
    assert world.deliver("后端", "hi", session=main)["session"] == worker.id


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_worktree_as_git_makes_it(tmp_path):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-C", str(tmp_path / "repo")]
    (tmp_path / "repo").mkdir()
    for command in (["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", "../tree"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    assert folder_key(str(tmp_path / "tree")) == folder_key(str(tmp_path / "repo"))


def test_no_message_crosses_between_workspaces(world):
    folders = [world.workspace, world.root / "blog", world.workspace / "nested", world.root / "x" / "shop"]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    mains = [world.session("[主控]", cwd=folder) for folder in folders]
    for folder, main in zip(folders, mains, strict=True):
        assert world.deliver("main", "hi", cwd=folder)["session"] == main.id

    outside = world.run("send", "main", "hi", cwd=world.root)
    assert outside.code == 1 and "--team" in outside.err and "shop-2" in outside.err
    assert world.deliver("main", "hi", "--team", "Blog", cwd=world.root)["session"] == mains[1].id


def test_scratch_folders_join_the_team_that_their_title_names(world):
    def scratch(title):
        return world.session(title, cwd=world.root / "WorkBuddy" / f"2027-01-02-{time.time_ns()}")

    shop_main, default_main = world.session("[主控]-[商城]"), scratch("[主控]-杂事")
    for title, main in [
        ("[协作]-[商城]-a", shop_main),
        ("[协作]-[SHOP]-b", shop_main),
        ("[协作]-[别的]-c", default_main),
    ]:
        assert world.deliver("main", "hi", session=scratch(title))["session"] == main.id

    successor = scratch("[主控]-[商城]-接续")
    assert world.deliver("main", "hi")["session"] == successor.id


def test_a_team_declared_for_a_topic_shares_a_folder(world):
    teams = {
        name: {"workspace": str(world.workspace), "topic": name, "roles": {}} for name in ("商城", "博客")
    }
    world.roles_file.write_text(json.dumps({"version": 1, "teams": teams}))
    shop, _blog = world.session("[主控]-[商城]"), world.session("[主控]-[博客]")
    assert world.deliver("main", "hi", session=world.session("[协作]-[商城]-后端"))["session"] == shop.id
    assert "--team" in world.run("send", "main", "hi").err


def test_a_dry_run_explains_and_changes_nothing(world):
    registered, titled = world.session(), world.session("[主控]")
    world.register(main=registered)
    sent = world.send("main", "hi")
    world.db.close()

    def files():
        return {path: path.read_bytes() for path in world.home.rglob("*") if path.is_file()}

    gc.collect()
    before = files()
    plan = world.ask("--tick", "--dry-run", password=PASSWORD)
    text = world.run("--tick", "--dry-run", password=PASSWORD).out
    gc.collect()
    assert files() == before and titled.posts == []
    assert plan["teams"][0]["main"] == {"session": titled.id, "source": "title"}
    assert [action["action"] for action in plan["actions"] if action["action"] != "linger"] == [
        "follow-main",
        "send",
    ]
    assert f"The registry differs: it names {registered.id}" in text and f"send {sent}" in text


def test_without_the_password_liveness_is_unknown_not_closed(world):
    world.session("[主控]")
    sent = world.ask("send", "main", "hi")
    assert "unknown" in sent["reason"]
    assert world.ask("--tick", "--dry-run")["sessions"][0]["presence"] == "unknown"
    assert world.ask("inbox") == []
    world.passes(61)
    assert [item["kind"] for item in world.ask("inbox")] == ["no-password"]


def test_the_desktops_database_is_found_in_a_home_with_odd_characters(world):
    main = world.session()
    world.desktop(main, custom_title="[主控]")
    odd = world.root / "张 三 #1 100%25"
    odd.mkdir()
    (world.home / "workbuddy.db").rename(odd / "workbuddy.db")
    assert desktop.listings(str(odd))[main.id].title == "[主控]"
