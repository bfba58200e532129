import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test touches the real home, or inherits a session from the shell that runs it."""
    user = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("CODEBUDDY_", "WORKBUDDY_", "SERVER__")) or name == "COLLABD_HOME":
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("COLLABD_CONFIG_DIR", str(user / "config"))
    monkeypatch.setenv("COLLABD_DATA_DIR", str(user / "data"))
    monkeypatch.setenv("COLLABD_LANG", "en")


@pytest.fixture
def world(tmp_path, monkeypatch):
    from tests.world import World

    with World(tmp_path, monkeypatch) as made:
        yield made
