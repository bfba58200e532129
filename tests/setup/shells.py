import os
import shutil

import pytest

from collab.host.settings import hook_shell


def find(name):
    if os.name == "nt":
        # A `bash` on PATH may be WSL's, which the host does not use.
        return hook_shell() if name == "bash" else None
    return shutil.which(name)


def shells(*names):
    missing = "needs a POSIX shell"
    return [pytest.param(find(n), id=n, marks=pytest.mark.skipif(not find(n), reason=missing)) for n in names]


def bare_env(**more):
    """Nothing on PATH. Windows starts no program without SYSTEMROOT."""
    return {"PATH": "", **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}, **more}
