import pytest

from collab import outbox


def thank(world, one, other, rounds):
    for _ in range(rounds):
        for sender, to in ((one, other), (other, one)):
            sent = world.deliver(to.id, "thanks", session=sender)
            if sent["state"] == "queued":
                return sent
    return None


@pytest.mark.parametrize("release", ["resume", "the user types"])
def test_an_endless_exchange_of_thanks_is_held(world, release):
    main, worker = world.session("[主控]"), world.session("[协作]-后端")
    for one in (main, worker):
        one.engine.on_reply = lambda text, one=one: (
            one.user(text),
            one.calls("collabd send x thanks"),
            one.says(),
        )[0]
    held = thank(world, main, worker, 20)
    assert len(main.posts) + len(worker.posts) == 16
    world.passes(86400 * 2)
    world.tick()
    [alert] = world.alerts()
    assert alert["kind"] == "loop" and "collabd resume" in alert["text"]
    assert world.deliver("main", "a script still gets through")["state"] == "handled"

    world.ask("resume") if release == "resume" else main.turn("carry on")
    world.tick()
    assert world.state(held["id"]) == "handled" and world.alerts() == []


def test_two_sessions_that_work_between_messages_are_never_held(world):
    main, worker = world.session("[主控]"), world.session("[协作]-后端")
    worker.engine.on_reply = lambda text: (
        worker.user(text),
        worker.calls("pytest collabd_client.py"),
        worker.says(),
    )[0]
    assert thank(world, main, worker, 20) is None


def test_a_nights_work_gets_through_the_defaults(world):
    main = world.session("[主控]")
    workers = [world.session(f"[协作]-w{number}") for number in range(5)]
    for _ in range(30):
        for worker in workers:
            assert thank(world, main, worker, 1) is None
            world.passes(190)
    assert world.ask("status")["teams"][0]["wakeups"] == {"used": 300, "limit": 600}


def test_the_daily_budget_holds_one_teams_mail_until_the_day_moves_on(world):
    world.configure("[brakes]\nwakeups_per_day = 2")
    (world.root / "blog").mkdir()
    world.session("[主控]"), world.session("[主控]", cwd=world.root / "blog")
    sent = [world.deliver("main", "hi") for _ in range(4)]
    assert [one["state"] for one in sent] == ["handled", "handled", "queued", "queued"]
    assert len(world.alerts("budget")) == 1
    assert world.deliver("main", "hi", "--team", "blog")["state"] == "handled"

    world.passes(86401)
    world.tick()
    assert world.state(sent[-1]["id"]) == "handled" and world.alerts() == []


def test_a_full_queue_refuses_more_and_keeps_what_it_has(world):
    outbox._queue_cap.cache_clear()
    world.configure("[brakes]\nqueue = 20")
    main = world.session("[主控]", open=False)
    codes = [world.run("send", "main", f"note {number}").code for number in range(22)]
    outbox._queue_cap.cache_clear()
    assert codes == [0] * 20 + [1, 1] and world.alerts("queue-full")
    main.open()
    world.tick()
    assert main.posts[0].count("note ") == 20 and world.alerts() == []


@pytest.mark.parametrize("cap", [20, 30])
def test_mail_to_others_does_not_fill_a_queue(world, cap):
    outbox._queue_cap.cache_clear()
    world.configure(f"[brakes]\nqueue = {cap}")
    world.session("[主控]", open=False)
    world.session("[协作]-后端", open=False)
    codes = [world.run("send", role, "note").code for _ in range(cap + 1) for role in ("main", "后端")]
    outbox._queue_cap.cache_clear()
    assert codes == [0] * 2 * cap + [1, 1]


def test_a_short_queue_costs_no_look_at_the_config(world):
    world.session("[主控]", open=False)
    world.session("[协作]-后端", open=False)
    outbox._queue_cap.cache_clear()
    for role in ("main", *["后端"] * 19, "main", "main"):
        world.send(role, "note")
    assert outbox._queue_cap.cache_info().misses == 0


def test_pause_keeps_mail_and_resume_releases_it(world):
    main = world.session("[主控]")
    world.ask("pause")
    sent = world.ask("send", "main", "hi")
    assert sent["reason"] == "collabd is paused" and not world.tick().owed and main.posts == []
    assert [alert["kind"] for alert in world.alerts()] == ["paused"]
    world.ask("resume")
    world.tick()
    assert world.state(sent["id"]) == "handled" and world.alerts() == []
