"""Knowing that mail arrived, once."""

import json
import os
import time
import tracemalloc

import pytest

from collab.host import gateway, transcripts
from tests.fakehost import PASSWORD, write_pid_file


def wait_out_the_grace(world):
    for seconds in (31, 16, 60 * 16):
        world.passes(seconds)
        world.tick()


@pytest.mark.parametrize("unrelated_turn", [False, True])
def test_a_200_is_not_a_receipt(world, unrelated_turn):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: main.turn("something else") if unrelated_turn else None
    sent = world.deliver("main", "hi")
    assert sent["state"] == "posted" and world.alerts() == []

    world.passes(31)
    world.tick()
    assert [alert["kind"] for alert in world.alerts()] == ["no-turn"]
    assert len(main.posts) == 1

    main.engine.on_reply = main.turn
    world.passes(61)
    world.tick()
    assert world.state(sent["id"]) == "handled" and world.alerts() == []
    assert "Ignore it if you have seen this id" in main.posts[1]


def test_an_id_in_tool_output_or_another_transcript_is_no_receipt(world):
    main, other = world.session("[主控]"), world.session()
    main.engine.on_reply = lambda text: None
    sent = world.deliver("main", "hi")["id"]
    other.turn(main.posts[0])
    main.write(type="function_call_result", output={"text": main.posts[0]})
    main.says(main.posts[0])
    main.user(main.posts[0], isCompactInternal=True)
    main.says()
    world.tick()
    assert world.state(sent) == "posted"


def test_a_blocked_prompt_or_a_turn_from_another_branch_is_no_turn(world):
    main = world.session("[主控]")
    main.engine.on_reply = main.user
    sent = world.deliver("main", "hi")["id"]
    main.write(type="message", role="assistant", status="completed", providerData={"skipRun": True})
    main.write(chained=False, type="function_call", parentId="elsewhere")
    world.tick()
    assert world.state(sent) == "seen"


@pytest.mark.parametrize("ending", ["reset", "hang", 500])
def test_a_post_with_no_clear_answer_is_settled_from_the_transcript(world, monkeypatch, ending):
    monkeypatch.setattr(gateway, "_REPLY_SECONDS", 0.5)
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: main.turn(text) or ending
    sent = world.deliver("main", "only once")["id"]
    wait_out_the_grace(world)
    assert world.state(sent) == "handled" and main.copies("only once") == 1


def test_posted_mail_stays_with_a_busy_session_across_a_handover(world):
    old = world.session("[主控]-旧")
    old.user("long work")
    old.calls()
    old.engine.on_reply = lambda text: None
    sent = world.deliver("main", "hi", "--urgent")["id"]
    new = world.session("[主控]-新")
    wait_out_the_grace(world)
    assert world.state(sent) == "posted" and new.posts == []

    old.close()
    world.tick()
    assert world.trace(sent)["session"] == new.id and new.copies(f"[collabd {sent}]") == 1


def test_a_frozen_engine_is_not_sent_a_second_copy(world, monkeypatch):
    monkeypatch.setattr(gateway, "_PROBE_SECONDS", 0.1)
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: None
    sent = world.deliver("main", "hi")["id"]
    main.engine.frozen = True
    wait_out_the_grace(world)
    assert world.state(sent) == "posted" and world.alerts("no-turn")


def test_mail_that_is_lost_again_and_again_dies_and_can_be_retried(world):
    main, worker = world.session("[主控]"), world.session("[协作]-后端")
    main.engine.on_reply = lambda text: None
    sent = world.deliver("main", "hi", session=worker)["id"]
    for _ in range(6):
        wait_out_the_grace(world)
    assert world.state(sent) == "dead" and len(main.posts) == 5
    assert [letter["id"] for letter in world.ask("dead")] == [sent]
    assert [alert["kind"] for alert in world.alerts()] == ["dead-letter"]
    assert worker.copies(f"{sent} was not delivered") == 1

    main.engine.on_reply = main.turn
    again = world.ask("retry", sent)["id"]
    world.tick()
    assert world.state(again) == "handled" and world.ask("dead") == [] and world.alerts() == []
    assert world.run("retry", sent).code == 1


def test_cancelled_mail_is_not_delivered_and_its_sender_is_told(world):
    main, worker = world.session("[主控]", open=False), world.session("[协作]-后端")
    sent = world.deliver("main", "never mind", session=worker)["id"]
    world.ask("cancel", sent)
    main.open()
    world.tick()
    assert main.posts == [] and worker.copies("it was cancelled") == 1 and world.alerts() == []


def test_a_quota_error_gets_a_few_nudges_and_never_the_text_again(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: (main.user(text), main.fails("429 out of quota"))[0]
    sent = world.deliver("main", "the report")
    assert sent["state"] == "failed" and "429 out of quota" in sent["reason"]

    counts = []
    for seconds in (59, 2, 300, 301, 3601, 86400):
        world.passes(seconds)
        plan = world.tick()
        counts.append(len(main.posts) - 1)
    assert counts == [0, 1, 1, 2, 3, 3] and main.copies("the report") == 1
    assert world.db.execute("SELECT kind FROM alerts").fetchall() == [("turn-failed",)]
    assert not plan.owed

    main.turn("I have paid")
    world.tick()
    assert world.state(sent["id"]) == "handled" and world.alerts() == []


def test_a_turn_that_the_user_interrupted_is_not_nudged(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: (main.user(text), main.fails("Interrupted by user"))[0]
    assert "interrupted" in world.deliver("main", "hi")["reason"]
    wait_out_the_grace(world)
    assert len(main.posts) == 1 and len(world.alerts()) == 1


def test_late_mail_shows_its_age_and_expired_mail_is_dead(world):
    main, worker = world.session("[主控]", open=False), world.session("[协作]-后端")
    world.send("main", "现在发布", session=worker)
    expiring = world.send("main", "马上发布", "--expires", "1小时", session=worker)
    world.passes(3 * 86400)
    main.open()
    world.tick()
    [text] = main.posts
    assert "Sent 3 days ago" in text and "现在发布" in text and "马上发布" not in text
    assert world.state(expiring) == "dead" and worker.copies("it expired") == 1


def test_half_an_emoji_does_not_hide_a_receipt(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: main.turn(text + "\ud83d", "\ud83d")
    assert world.deliver("main", "hi")["state"] == "handled"


def test_a_half_written_line_is_read_when_it_is_whole(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: None
    sent = world.deliver("main", "hi")["id"]
    line = json.dumps({"type": "message", "role": "user", "id": "u", "content": main.posts[0]}).encode()
    main.append(line[:-9])
    world.tick()
    assert world.state(sent) == "posted" and world.alerts() == []
    main.append(line[-9:] + b"\n")
    world.tick()
    assert world.state(sent) == "seen"


def test_a_transcript_replaced_by_a_shorter_one_is_read_again(world):
    main = world.session("[主控]")
    start = main.transcript.read_bytes()
    for _ in range(3):
        world.deliver("main", "padding " * 100)
    main.transcript.write_bytes(start)
    assert world.deliver("main", "hi")["state"] == "handled" and world.alerts() == []


def test_a_huge_transcript_is_read_in_bounded_memory_and_only_once(world, monkeypatch):
    main = world.session("[主控]")
    main.append(b'{"type":"function_call_result","output":"' + b"x" * 40_000_000 + b'"}\n')
    main.append((b'{"type":"function_call_result","output":"' + b"y" * 10_000 + b'"}\n') * 2000)
    main.says()
    file = transcripts.find_all(str(world.home))[main.id]
    tracemalloc.start()
    assert transcripts.read_on(file, None).title == "[主控]"
    assert tracemalloc.get_traced_memory()[1] < 30_000_000
    tracemalloc.stop()

    world.tick()
    lines, read = [], transcripts._lines
    monkeypatch.setattr(transcripts, "_lines", lambda file: (lines.append(one) or one for one in read(file)))
    assert world.deliver("main", "hi")["state"] == "handled" and len(lines) == 2


def test_our_id_in_a_record_of_an_unknown_shape_is_loud_and_never_sent_again(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: main.write(type="prompt-v9", text=text)
    world.deliver("main", "hi")
    wait_out_the_grace(world)
    assert len(main.posts) == 1 and world.alerts("host-format")


def test_stale_pid_files_get_no_request(world):
    main, stranger = world.session("[主控]", open=False), world.session()
    stranger.engine.pid_file.unlink()
    world.db.execute("DELETE FROM signals")
    for pid in range(4_000_000, 4_000_020):
        write_pid_file(world.home, pid, stranger.engine.endpoint, world.workspace, session=main.id)
    # This pid has been reused by a living process.
    write_pid_file(
        world.home, os.getpid(), stranger.engine.endpoint, world.workspace, time.time() - 86400, main.id
    )
    assert "no session is live" in world.deliver("main", "hi")["reason"]
    assert stranger.engine.requests == []


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://gateway.invalid:80",
        "0.0.0.0:80",
        "http://127.0.0.1.invalid:80",
        "http://127.0.0.1:80@x.invalid",
        "https://127.0.0.1:80",
    ],
)
def test_an_endpoint_off_loopback_is_never_contacted(world, monkeypatch, endpoint):
    contacted = []
    monkeypatch.setattr(gateway, "connect", lambda *args: contacted.append(args))
    main = world.session("[主控]")
    write_pid_file(world.home, main.engine.pid, endpoint, world.workspace)
    world.hook("SessionStart", main)
    assert "neither gateway nor waiter" in world.deliver("main", "hi")["reason"]
    refused = world.run("callback", main.id, "hi", "--endpoint", endpoint)
    assert refused.code == 1 and "loopback" in refused.err
    assert contacted == [] and world.stored() == 1


def test_an_old_pid_file_has_no_scheme_and_a_proxy_sees_nothing(world, monkeypatch):
    main, proxy = world.session("[主控]"), world.session(gateway=False)
    write_pid_file(world.home, main.engine.pid, main.engine.endpoint.removeprefix("http://"), world.workspace)
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.engine.endpoint)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert world.deliver("main", "hi")["state"] == "handled" and proxy.engine.requests == []


def test_a_gateway_that_has_switched_session_is_asked_again(world):
    main, worker = world.session("[主控]"), world.session("[协作]-后端", open=False)
    world.hook("SessionStart", main)
    world.tick()
    main.engine.session, main.engine.on_reply = worker, worker.turn
    assert "is not open" in world.deliver("main", "hi")["reason"]
    assert world.deliver("后端", "hi")["session"] == worker.id and len(main.posts) == 1


def test_the_password_may_be_in_the_settings_or_not_wanted(world):
    main = world.session("[主控]")
    sent = world.send("main", "hi")
    world.tick(password="wrong")
    assert world.state(sent) == "queued"
    (world.home / "settings.json").write_text(json.dumps({"gateway": {"password": PASSWORD}}))
    world.tick(password=None)
    assert world.state(sent) == "handled"

    main.close()
    (world.home / "settings.json").unlink()
    main.open(password=None)
    sent = world.send("main", "hi")
    world.tick(password=None)
    assert world.state(sent) == "handled"


def test_stop_hooks_hand_each_message_over_once(world):
    main = world.session("[主控]", gateway=False)
    main.user("work")
    sent = world.deliver("main", "hi")["id"]
    assert (world.home / "collab" / "turn-end").read_text().split() == [main.id]
    main.says()

    assert world.answer("Stop", main, stop_reason="failed") is None
    assert world.answer("Stop", main, agent_id="agent-1") is None
    extras = [{"stop_hook_active": True}, {"stop_hook_active": False}, {}] * 7
    answers = [world.answer("Stop", main, **extra) for extra in extras]
    assert answers[0]["decision"] == "block" and answers[1:] == [None] * 20
    main.turn(f"Stop hook feedback:\n[hook]: {answers[0]['reason']}")
    world.tick()
    assert world.state(sent) == "handled" and (world.home / "collab" / "turn-end").read_text() == ""


def test_a_subagents_stop_or_a_late_one_does_not_end_the_turn(world):
    main = world.session("[主控]")
    main.turn()
    earlier = main.request
    main.user("work")
    main.calls()
    sent = world.send("main", "hi")
    world.hook("Stop", main, agent_id="agent-1")
    world.hook("Stop", main, generation_id=earlier)
    world.tick()
    assert "is in a turn" in world.trace(sent)["reason"]

    # No Stop ever comes for this turn.
    main.says()
    world.tick()
    assert world.state(sent) == "handled"


def test_events_that_are_late_repeated_or_unknown_change_no_role(world):
    old = world.session("[主控]")
    world.hook("SessionStart", old)
    old.turn()
    world.tick()
    new = world.session(open=False)
    new.engine, old.engine.session, old.engine.on_reply = old.engine, new, new.turn
    for _ in range(2):
        world.hook("SessionStart", new, source="clear")
        world.hook("UserPromptSubmit", old)
        world.hook("Stop", old)
    assert world.deliver("main", "hi")["session"] == new.id


def test_dropped_mail_is_alerted_though_its_session_is_never_quiet(world):
    main = world.session("[主控]")
    main.engine.on_reply = lambda text: None
    world.deliver("main", "hi")
    for _ in range(3):
        world.passes(25)
        main.turn("something else")
        world.tick()
    assert world.alerts("no-turn") and len(main.posts) == 1


@pytest.mark.parametrize("looked_between", [False, True])
def test_mail_that_only_the_summariser_saw_goes_again_once(world, looked_between):
    main = world.session("[主控]")
    main.engine.on_reply = main.user
    sent = world.send("main", "the whole text")
    if looked_between:
        world.tick()
        assert world.state(sent) == "seen"

    def compact(text=None):
        if text:
            main.user(text)
        main.user("a summary", isCompacted=True, isCompactInternal=True)
        main.says()
        main.engine.on_reply = lambda text: None

    if looked_between:
        compact()
    else:
        main.engine.on_reply = compact
    world.tick()
    world.tick()
    assert world.state(sent) == "posted" and len(main.posts) == 2
    main.turn(main.posts[1])
    world.tick()
    assert world.state(sent) == "handled" and len(main.posts) == 2


def test_compaction_after_the_turn_has_begun_sends_nothing_again(world):
    main = world.session("[主控]")

    def work(text):
        main.user(text)
        main.calls()
        main.user("a summary", isCompacted=True, isCompactInternal=True)
        main.says()

    main.engine.on_reply = work
    assert world.deliver("main", "hi")["state"] == "handled" and len(main.posts) == 1
