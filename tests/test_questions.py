import json
import re

import pytest

from tests.fakehost import PASSWORD


@pytest.fixture
def team(world):
    sessions = world.session("[主控]"), world.session("[协作]-后端")
    world.tick()
    return sessions


def answers_with(session, text):
    session.engine.on_reply = lambda prompt: session.turn(prompt, text)


def test_a_reply_closes_the_question_and_goes_to_whoever_holds_the_asking_role(world, team):
    main, worker = team
    worker.engine.on_reply = worker.user
    question = world.ask("ask", "后端", "Which port?", session=main)["id"]
    world.tick()
    assert f"collabd reply {question} TEXT" in worker.posts[0]
    successor = world.session("[主控]-新")

    answer = world.ask("reply", question, "8080", session=worker)["id"]
    worker.says("I have replied")
    world.tick()
    trace = world.trace(question)
    assert (trace["state"], trace["answer"]) == ("answered", "8080")
    assert successor.copies("\n8080\n") == 1 and successor.copies("I have replied") == 0 and main.posts == []
    assert world.ask("reply", question, "8080", session=worker)["id"] == answer
    assert "already has an answer" in world.run("reply", question, "9090", session=worker).err
    assert "asks for no answer" in world.run("reply", answer, "thanks", session=successor).err
    assert [one["id"] for one in world.ask("show", answer, "--thread")] == [question, answer]


def test_a_worker_that_only_prints_its_report_is_heard_and_the_question_stays_open(world, team):
    main, worker = team
    answers_with(worker, "All 12 tests pass.")
    question = world.ask("ask", "后端", "Report.", session=main)["id"]
    for _ in range(3):
        world.tick()
        worker.turn("something else", "Unrelated words.")
    assert main.copies("All 12 tests pass.") == 1 and len(main.posts) == 1 and "still open" in main.posts[0]
    assert [one["id"] for one in world.ask("read", "--questions")] == [question]

    assert world.run("close", question, session=worker).code == 1
    world.ask("close", question, session=main)
    assert world.ask("read", "--questions") == [] and not world.tick().owed


def test_last_words_after_two_questions_answer_neither(world, team):
    main, _worker = team
    for text in ("One?", "Two?"):
        world.ask("ask", "后端", text, session=main)
    world.tick()
    assert main.posts == []


@pytest.mark.parametrize("as_agent", [False, True])
def test_wait_prints_the_answer_and_wakes_no_one_for_it(world, team, monkeypatch, as_agent):
    monkeypatch.setattr("collab.clock.own._OWN_TICK_SECONDS", 0)
    main, worker = team
    main.user("work")
    answers_with(worker, "8080")
    done = world.run("ask", "后端", "Port?", "--wait", session=main if as_agent else None, password=PASSWORD)
    assert (done.code, done.out) == (0, "8080\n")
    main.says()
    world.tick()
    assert main.posts == []


def test_a_question_past_its_deadline_tells_the_asker_once(world, team):
    main, worker = team
    answers_with(worker, "")
    world.ask("ask", "后端", "Port?", "--deadline", "10m", session=main)
    from_script = world.ask("ask", "后端", "Host?", "--deadline", "10m")["id"]
    assert world.tick().owed
    for _ in range(3):
        world.passes(601)
        plan = world.tick()
    assert main.copies("has not answered") == 1 and not plan.owed
    assert from_script in world.alerts("unanswered")[0]["text"]


def test_a_question_that_main_read_and_never_answered_goes_to_its_successor(world, team):
    old, worker = team
    question = world.ask("ask", "main", "May I drop the table?", session=worker)["id"]
    world.tick()
    assert world.state(question) == "handled"
    new = world.session("[主控]-新")
    world.tick()
    [text] = new.posts
    assert text.index("You are main of team shop") < text.index(f"[collabd {question}]")
    assert len(old.posts) == 1
    assert [worker.copies(f"From agent {name}") for name in ("main", "former-main")] == [2, 0]


def test_read_and_show_consume_nothing(world, team):
    _main, worker = team
    sent = world.send("后端", "hi", "--thread", "release")
    for argv in (["read"], ["read", "--thread", "release"]):
        assert [one["body"] for one in world.ask(*argv, session=worker)] == ["hi"]
    assert world.ask("show", sent)["state"] == "queued"


def tokens(text):
    """Generous: a word is a token for every five letters; any other sign, and a pair of digits, is one."""
    return sum(-(-len(piece) // 5) for piece in re.findall(r"[A-Za-z]+|\d{1,2}|[^ ]", text))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_envelope_adds_little(world, team, monkeypatch, language):
    monkeypatch.setenv("COLLABD_LANG", language)
    main, worker = team
    sent = world.ask("ask", "main", "X", session=worker)["id"]
    world.tick()
    assert tokens(main.posts[0].replace(sent, "m-3fa91c07")) - 1 <= 60


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_brief_stays_short_with_fifty_tasks_open(world, team, monkeypatch, language):
    monkeypatch.setenv("COLLABD_LANG", language)
    main, worker = team
    for number in range(50):
        world.session(f"[协作]-协作者{number}", open=False)
        world.ask("task", "add", f"实现购物车的第 {number} 个接口，并补上测试和文档", "--owner", "后端")
    for number in range(10):
        world.ask("ask", "main", f"第 {number} 个问题：要不要把订单表拆开？" * 3, session=worker)
    world.ask("handover", "支付还在等沙箱密钥。" * 200, session=main)
    brief = world.answer("SessionStart", main, source="compact")["hookSpecificOutput"]["additionalContext"]
    assert "(50)" in brief and "collabd brief" in brief and tokens(brief) < 600
    assert "t50" in json.dumps(world.ask("brief", session=main))


def test_an_answer_to_the_users_next_prompt_is_no_provisional_answer(world, team):
    main, worker = team
    worker.engine.on_reply = lambda text: (worker.user(text), worker.fails("Interrupted by user"))[0]
    world.ask("ask", "后端", "May I drop the table?", session=main)
    world.tick()
    worker.turn("Can I have lunch?", "Yes, go ahead.")
    world.tick()
    assert main.posts == []


def test_a_retried_question_keeps_its_deadline_and_can_be_answered_provisionally(world, team):
    main, worker = team
    worker.engine.on_reply = lambda text: (worker.user(text), worker.fails())[0]
    question = world.ask("ask", "后端", "Port?", "--deadline", "10m", session=main)["id"]
    world.tick()
    answers_with(worker, "8080")
    world.ask("retry", question)
    world.tick()
    world.passes(601)
    world.tick()
    assert main.copies("\n8080\n") == main.copies("has not answered") == 1


def test_the_password_is_not_kept_from_a_transcript_or_a_prompt(world, team):
    main, worker = team
    (world.home / "settings.json").write_text(json.dumps({"gateway": {"password": "from-the-settings"}}))
    answers_with(worker, f"It is from-the-settings, or {PASSWORD}.")
    question = world.ask("ask", "后端", "Which?")["id"]
    world.tick()
    world.answer(
        "PermissionRequest", main, tool_name="Bash", tool_input={"command": "echo from-the-settings"}
    )
    assert world.trace(question)["answer"] == "It is [password], or [password]."
    stored = "".join(world.db.iterdump())
    assert "from-the-settings" not in stored and b"from-the-settings".hex().upper() not in stored
