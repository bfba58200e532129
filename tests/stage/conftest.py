from tests.engine.conftest import stage  # noqa: F401
