import json

import pytest

from collab.cli import main
from collab.host.environment import ENV_FILE
from collab.places import Places


@pytest.fixture
def places(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLABD_DATA_DIR", str(tmp_path / "张 三" / "it's (x86) $HOME"))
    monkeypatch.setenv("COLLABD_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.delenv(ENV_FILE, raising=False)
    home = tmp_path / "张 三" / ".workbuddy"
    home.mkdir(parents=True)
    return Places(str(home))


@pytest.fixture
def run(places, capsys):
    """Runs a verb on the home, checks its exit code, and gives its JSON."""

    def run(*argv, code=0, home=None):
        capsys.readouterr()
        assert main([*argv, "--json", "--home", str(home or places.home)]) == code
        printed = capsys.readouterr()
        run.stderr = printed.err
        return json.loads(printed.out or "null")

    return run
