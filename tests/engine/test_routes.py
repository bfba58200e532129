"""One contract for every route, on every real engine that has it."""

import json
import re

import pytest

from collab.stage import ENGINES, Bash, Fail, Hold, Say, until

CONFIG = {
    "gateway": "",
    "acp": "[delivery]\nacp = true",
    "turn-end": "[delivery]\ngateway = false",
    "waiter": "[delivery]\ngateway = false",
}
PAIRS = [
    *[(engine, "gateway") for engine in ("2.147.0", "2.163.0", "workbuddy")],
    ("2.114.1", "acp"),
    *[(engine, route) for engine in ENGINES for route in ("turn-end", "waiter")],
]


class Target:
    """A main that can be reached by one route only."""

    def __init__(self, stage, crew, route):
        # Hosts with no reply route must find that out for themselves.
        by_nature = stage.engine in ("2.114.1", "resident") and route != "acp"
        crew.configure("" if by_nature else CONFIG[route])
        self.crew, self.route = crew, route
        self.window = stage.open("[主控]")
        self.turn = self.window.start("hello")
        self.turn.result(60)

    def receives(self, *texts, then=()):
        """Send while the session is in the state that its route needs, and return the ids."""
        if self.route == "waiter":
            self.window.will(Bash("collabd wait", background=True))
            self.window.prompt("stand by")
            until(lambda: self.crew.session(self.window.id)["route"] == "waiter")
        if self.route == "turn-end":
            self.window.will(hold := Hold(), *then)
            self.turn = self.window.start("work")
            assert hold.reached.wait(60)
        else:
            # A waiter's exit starts a turn of its own, which ends before the mail is handed over.
            self.window.will(*[hold := Hold()][: self.route == "waiter"], *then)
        ids = [self.crew.send("main", text, *["--quiet"][: text != texts[-1]]) for text in texts]
        if self.route == "turn-end":
            until(lambda: "end of the turn" in (self.crew.ask("trace", ids[-1])["reason"] or ""))
        hold.release()
        return ids

    def copies(self, text):
        return self.window.transcript.read_text(encoding="utf-8").count(text)


@pytest.mark.parametrize(("stage", "route"), PAIRS, indirect=["stage"])
def test_the_contract(stage, crew, route):
    main = Target(stage, crew, route)

    first, second = main.receives("alpha 你好", "bravo")
    trace = crew.reaches(second, "handled")
    heard = main.window.hears("bravo").news
    assert heard.index(f"[collabd {first}]") < heard.index("alpha 你好") < heard.index(f"[collabd {second}]")
    assert trace["session"] == main.window.id
    assert {event["route"] for event in trace["events"]} == {None, "turn-end" if route == "waiter" else route}
    until(lambda: crew.session(main.window.id)["state"] == "idle")

    [third] = main.receives("charlie", then=[Fail(400, "no quota")])
    assert "no quota" in crew.reaches(third, "failed")["reason"]
    until(lambda: main.turn.done())
    main.window.prompt("try again")
    crew.reaches(third, "handled")
    assert [main.copies(text) for text in ("alpha", "bravo", "charlie")] == [1, 1, 1]
    assert main.window.prompts == []
    assert [item["kind"] for item in crew.ask("inbox")] == []


@pytest.mark.parametrize("stage", ["2.114.1", "workbuddy"], indirect=True)
def test_callback_wakes_the_named_session_and_no_other(stage, crew):
    named, other = stage.open_many(None, "[主控]")
    named.prompt("hello")
    done = crew.ask(
        "callback",
        named.id,
        "the build is done",
        "--workdir",
        str(stage.workspace),
        "--endpoint",
        named.endpoint,
    )
    assert done["state"] == "handled"
    named.hears("the build is done")
    assert other.requests == []


@pytest.mark.parametrize("stage", ["resident"], indirect=True)
def test_an_idle_session_with_no_route_is_reported_and_pause_ends_its_waiter(stage, crew):
    main = stage.open("[主控]")
    main.prompt("hello")
    sent = crew.send("main", "anyone?")
    until(lambda: crew.alerts("unreachable"))
    main.prompt("anything")
    crew.reaches(sent, "handled")

    main.will(Bash("collabd wait", background=True))
    main.prompt("stand by")
    until(lambda: crew.session(main.id)["route"] == "waiter")
    turns = len(main.requests)
    crew.ask("pause")
    until(lambda: len(main.requests) > turns and not crew.processes())


@pytest.mark.parametrize("stage", ["2.114.1", "resident"], indirect=True)
def test_mail_that_a_stop_hands_over_leaves_the_waiter_running(stage, crew):
    main = Target(stage, crew, "turn-end")
    main.window.will(Bash("collabd wait", background=True))
    main.window.prompt("stand by")
    until(lambda: crew.session(main.window.id)["route"] == "waiter")
    [sent] = main.receives("alpha")
    crew.reaches(sent, "handled")
    until(lambda: not crew.ask("status")["clock"])
    assert crew.session(main.window.id)["route"] == "waiter"
    assert not any("<task-notification>" in request.text for request in main.window.requests)


@pytest.mark.parametrize("stage", ["resident"], indirect=True)
def test_a_member_is_reminded_to_wait_again_after_a_pause(stage, crew):
    main = stage.open("[主控]")
    stage.model.script = lambda call: (
        Bash("collabd wait", background=True) if "Nothing can wake" in call.news else Say()
    )
    main.prompt("hello")
    crew.ask("task", "add", "Open work")
    flagged = stage.home / "collab" / "turn-end"
    for _ in range(2):
        until(lambda: flagged.exists() and main.id in flagged.read_text())
        until(lambda: crew.session(main.id)["state"] == "idle")
        main.prompt("go on")
        until(lambda: crew.session(main.id)["route"] == "waiter")
        calls = len(main.requests)
        crew.ask("pause")
        until(lambda calls=calls: len(main.requests) > calls)
        crew.ask("resume")


@pytest.mark.parametrize("stage", ENGINES, indirect=True)
def test_a_session_in_no_team_gets_nothing_added_to_its_context(stage, crew):
    window = stage.open()
    for text in ("one", "two"):
        window.prompt(text)
    assert not re.search("asyncTimeout|watchPaths|collabd: ", json.dumps(window.requests[-1].messages))
    until(lambda: crew.session(window.id).get("presence") == "open")
