import os
import shutil
from pathlib import Path

import pytest

from collab.demo import crew as demo
from collab.stage import DEFAULT_ENGINE, NPM_ENGINES, Stage, until


class Crew(demo.Crew):
    def send(self, *argv):
        return self.ask("send", *argv)["id"]

    def alerts(self, kind):
        return [item for item in self.ask("inbox") if item["kind"] == kind]

    def session(self, session_id):
        return next((one for one in self.ask("sessions") if one["id"] == session_id), {})

    def reaches(self, message_id, *states):
        """Wait for a message to be in one of the states, and return its trace."""
        return until(lambda: trace if (trace := self.ask("trace", message_id))["state"] in states else None)


@pytest.hookimpl(tryfirst=True)  # before `-m` deselects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.engine)


@pytest.fixture
def stage(request, tmp_path):
    """Choose the engine with `@pytest.mark.parametrize("stage", [...], indirect=True)`."""
    engine = getattr(request, "param", DEFAULT_ENGINE)
    if engine in NPM_ENGINES and not shutil.which("npm"):
        give_up = pytest.fail if os.environ.get("COLLABD_ALL_ENGINES") == "1" else pytest.skip
        give_up(f"the {engine} engine needs npm")
    with Stage(tmp_path / "stage", engine) as stage:
        yield stage


@pytest.fixture
def crew(stage):
    yield Crew(stage)
    log = stage.home / "collab" / "collabd.log"
    assert not log.exists(), log.read_text(encoding="utf-8")
    for file in (stage.home / "collab").rglob("*"):
        assert not file.is_file() or stage.password.encode() not in file.read_bytes(), file
