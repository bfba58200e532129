"""`doctor` and `whoami` on the real engines, from a terminal and from an agent's own shell."""

import json
import re

import pytest

from collab.stage import ENGINES, Bash, Hold, until

HAS_REPLY_ROUTE = ("2.147.0", "2.163.0", "workbuddy")


def output_of(window, marker):
    """The JSON line that a command of the agent's printed."""
    results = (result for request in window.requests for result in request.results)
    found = next(filter(None, (re.search(rf"\{{.*{marker}.*\}}", result) for result in results)), None)
    return found and json.loads(found[0])


def problems(report):
    return [finding for finding in report["findings"] if finding["verdict"] == "problem"]


def working(table):
    return {name for name, works in table.items() if works}


@pytest.mark.parametrize("stage", ENGINES, indirect=True)
def test_an_agent_proves_the_chain_from_its_own_shell(stage, crew):
    window = stage.open()
    window.will(Bash("collabd whoami --json"), Bash("collabd doctor --live --json"), ending := Hold())
    window.start("check collabd")
    assert ending.reached.wait(90)
    identity, first = output_of(window, '"presence"'), output_of(window, '"pending": true')
    assert (identity["session"], problems(identity), problems(first)) == (window.id, [], [])

    window.will(Bash(f"collabd doctor --live {first['live']['id']} --json"))
    ending.release()
    window.hears("doctor --live ID")
    second = until(lambda: output_of(window, '"pending": false'))
    assert problems(second) == []
    assert second["live"]["state"] == "handled"
    assert working(second["live"]["events"]) >= {"FileChanged", "Stop"}
    assert working(second["live"]["routes"]) == {"gateway" if stage.engine in HAS_REPLY_ROUTE else "turn-end"}
    assert window.prompts == []


@pytest.mark.parametrize("stage", ["2.163.0", "workbuddy", "resident"], indirect=True)
def test_a_terminal_with_no_password_proves_the_chain(stage, crew):
    window = stage.open("[主控] 机密项目")
    if stage.engine == "resident":
        window.will(Bash("collabd wait", background=True))
    window.prompt("hello")
    routes = {"waiter", "turn-end"} if stage.engine == "resident" else {"gateway"}
    until(lambda: crew.session(window.id).get("route") in routes - {"turn-end"})

    done = crew.run("doctor", "--live", "--json")
    found = json.loads(done.stdout)
    assert (problems(found), done.returncode) == ([], 0)
    assert working(found["live"]["routes"]) == routes
    assert working(found["live"]["events"]) >= {"FileChanged", "Stop"}
    assert not [finding for finding in found["findings"] if finding["check"] == "host-format"]
    bundle = json.dumps(crew.ask("doctor", "--report"), ensure_ascii=False)
    assert not [
        private for private in ("机密", "hello", stage.password, str(stage.root)) if private in bundle
    ]
