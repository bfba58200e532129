from datetime import datetime
from pathlib import Path

import pytest

from collab.places import config_dir


def context_for(world, session, source):
    return world.answer("SessionStart", session, source=source)["hookSpecificOutput"].get("additionalContext")


def test_a_successor_is_briefed_before_the_backlog_though_its_predecessor_is_gone(world):
    old, _worker = world.session("[主控]-旧"), world.session("[协作]-后端")
    world.ask("task", "add", "Cart API", "--owner", "后端", session=old)
    world.ask("handover", "Payments wait for the key.", session=old)
    old.engine.on_reply = lambda text: (old.user(text), old.fails("context is full"))[0]
    failed = world.deliver("main", "unread report")["id"]
    old.close()
    backlog = world.send("main", "backlog")

    new = world.session("[主控]-新")
    world.tick()
    brief, found, _rest = new.posts[0].partition(f"[collabd {backlog}]")
    assert found and all(
        part in brief for part in ("后端", "t1 pending 后端: Cart API", "Payments wait", failed)
    )


def test_the_old_main_is_told_once_without_being_woken_and_is_marked_as_former(world):
    old = world.session("[主控]-旧")
    world.tick()
    new = world.session("[主控]-新")
    assert not world.tick().owed and old.posts == new.posts == []

    world.deliver("main", "one more thing", session=old)
    assert "From agent former-main-" in new.posts[0]
    for _ in range(2):
        world.deliver(old.id, "hello")
    assert old.copies("You are no longer main") == 1


def test_a_former_main_is_marked_though_no_tick_has_seen_its_successor(world):
    old, worker = world.session("[主控]-旧"), world.session("[协作]-后端")
    world.tick()
    world.send("后端", "before", session=old)
    world.session("[主控]-新")
    world.deliver("后端", "after", session=old)
    assert "From agent main, not the user.\nbefore" in worker.posts[0]
    assert f"From agent former-main-{old.id[-6:]}, not the user.\nafter" in worker.posts[0]


@pytest.mark.parametrize("by", ["title", "join"])
def test_a_workers_role_follows_a_clear_with_an_alert(world, by):
    old = world.session("[协作]-后端" if by == "title" else None)
    world.hook("SessionStart", old)
    if by == "join":
        world.ask("join", "后端", session=old)
    new = world.session(open=False)
    new.engine, old.engine.session, old.engine.on_reply = old.engine, new, new.turn
    assert "You are 后端" in context_for(world, new, "clear")
    assert world.deliver("后端", "hi")["session"] == new.id and len(world.alerts("role-moved")) == 1


def test_when_the_successor_closes_the_predecessor_is_woken_once_and_given_no_mail(world):
    old = world.session("[主控]-旧")
    world.tick()
    world.session("[主控]-新", open=False)
    world.tick()
    assert old.posts == []
    for _ in range(3):
        world.deliver("main", "secret plan")
    assert (
        len(old.posts) == 1 and "collabd dispatch main" in old.posts[0] and "secret plan" not in old.posts[0]
    )


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_a_member_is_reminded_of_its_work_and_a_stranger_gets_nothing(world, source):
    worker, stranger = world.session("[协作]-后端"), world.session("a chat")
    world.ask("task", "add", "Cart API", "--owner", "后端")
    world.ask("task", "add", "Not mine")
    context = context_for(world, worker, source)
    assert "You are 后端" in context and "Cart API" in context and "Not mine" not in context
    assert context_for(world, stranger, source) is None


def test_a_user_can_override_a_roles_brief(world):
    reviewer, worker = world.session("[协作]-评审"), world.session("[协作]-后端")
    assert "change none of it" in context_for(world, reviewer, "resume")
    Path(config_dir(), "roles").mkdir()
    Path(config_dir(), "roles", "worker.md").write_text("House rules.", encoding="utf-8-sig")
    assert "\nHouse rules." in context_for(world, worker, "resume")


def test_main_is_warned_once_that_its_context_is_filling(world):
    main = world.session("[主控]")
    for tokens, warnings in ((100_000, 0), (140_000, 1), (150_000, 1)):
        main.user("work")
        main.says(tokens=tokens)
        world.tick()
        assert main.copies("Hand over soon") == warnings


def test_a_dispatched_session_gets_its_role_tasks_and_mail_in_its_first_turn(world):
    main = world.session("[主控]")
    automation = world.ask("dispatch", "测试", session=main)
    assert automation["folder"] == str(world.workspace) and "collabd join" in automation["prompt"]
    assert datetime.fromisoformat(automation["at"]).timestamp() > world.tick().snapshot.now + 60
    assert "already expected" in world.run("dispatch", "测试", session=main).err
    world.ask("task", "add", "Test the cart", "--owner", "测试", session=main)
    world.deliver("测试", "Use the staging data.", session=main)

    worker = world.session(automation["title"])
    worker.user(automation["prompt"])
    world.tick()
    [text] = worker.posts
    assert all(part in text for part in ("You are 测试", "t1 is ready", "Use the staging data."))
    assert main.posts == []


def test_main_hears_once_if_a_dispatched_session_never_starts(world):
    main = world.session("[主控]")
    world.ask("dispatch", "测试", session=main)
    assert world.tick().owed and main.posts == []
    for _ in range(2):
        world.passes(600)
        world.tick()
    assert main.copies("never started") == 1
    world.ask("dispatch", "测试", "--cancel", session=main)
    assert world.alerts() == []


def test_a_member_with_open_work_and_no_gateway_is_reminded_once_to_wait(world):
    worker = world.session("[协作]-后端", gateway=False)
    assert world.answer("Stop", worker) is None
    world.ask("task", "add", "Cart API", "--owner", "后端")
    world.tick()
    text = world.answer("Stop", worker)["reason"]
    assert "collabd wait" in text
    worker.turn(text)
    world.tick()
    assert world.answer("Stop", worker) is None


def test_a_worker_titled_by_hand_succeeds_a_dispatched_one(world):
    main = world.session("[主控]-[商城]-计划")
    dispatched = world.session(world.ask("dispatch", "测试", session=main)["title"])
    world.ask("join", "测试", session=dispatched)
    world.ask("task", "add", "Test the cart", "--owner", "测试", session=main)
    world.tick()
    dispatched.close()

    by_hand = world.session("[协作]-[商城]-测试")
    assert world.deliver("测试", "hi")["session"] == by_hand.id and by_hand.copies("t1 is ready") == 1
    assert [role["role"] for role in world.ask("status")["teams"][0]["roles"]] == ["main", "测试"]
    world.ask("task", "take", "t1", session=by_hand)


def test_rewording_a_workers_title_keeps_its_role(world):
    main, worker = world.session("[主控]"), world.session("[协作]-[商城]-前端")
    world.ask("task", "add", "Cart page", "--owner", "前端")
    world.tick()
    worker.rename("[协作]-[商城]-前端 v2")
    world.tick()
    world.ask("task", "take", "t1", session=worker)
    assert main.posts == []


def test_a_cleared_session_that_joins_again_has_its_role_back(world):
    old = world.session("[协作]-后端")
    world.hook("SessionStart", old)
    new = world.session(open=False)
    new.engine = old.engine
    world.hook("SessionStart", new, source="clear")
    old.close()
    world.hook("SessionStart", old.open(), source="resume")
    world.ask("join", "后端", session=old)
    assert world.deliver("后端", "hi")["session"] == old.id


def test_an_owner_that_nothing_can_wake_counts_as_gone(world):
    main, _worker = world.session("[主控]"), world.session("[协作]-后端", gateway=False)
    world.ask("task", "add", "Cart API", "--owner", "后端")
    world.tick()
    assert main.posts == []
    world.passes(61)
    world.tick()
    assert main.copies("t1 (Cart API) has no one") == 1
