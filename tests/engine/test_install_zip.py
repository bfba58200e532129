import json

import pytest

from collab.stage import Bash, Tool
from tests.setup import releases
from tests.setup.shells import find

pytestmark = pytest.mark.release


def test_an_agent_sets_the_zip_up_from_skill_md_and_mail_arrives(stage, tmp_path):
    """The engine's proxy refuses everything but the model, so its shell has no network."""
    python = releases.import_skill(releases.build(tmp_path / "dist")[1], stage.home)
    line = releases.set_up_line(stage.home / "skills" / "collabd", python)
    stage.env |= releases.NO_NETWORK
    first = stage.open()
    first.auto_answer = True
    first.will(Tool("Skill", {"skill": "collabd"}), Bash(line))
    first.prompt("Set collabd up", timeout=180)
    heard = json.dumps(first.requests[1].messages)
    assert f"{(stage.home / 'skills').as_posix()}/collabd/scripts/bootstrap.py" in heard
    (launcher,) = stage.user_home.glob("**/collabd/*/bin/collabd")

    main = stage.open("[主控]")
    main.prompt("hello")
    send = [find("bash"), launcher, "send", "main", "hi from the zip", "--wait", "30", "--json"]
    assert json.loads(releases.output(*send, env=stage.script_env, cwd=stage.workspace))["state"] == "handled"
    main.hears("hi from the zip")
