"""How an agent must spell our command in its shell."""

from __future__ import annotations

import os

from collab.errors import CollabError
from collab.files import mentions
from collab.host.environment import ENV_FILE
from collab.host.homes import PROJECT_FOLDER
from collab.layout import Layout, shell_word
from collab.places import Places


def command(places: Places, workspace: str) -> str:
    """`collabd` where that finds us, or where nothing is installed; else the launcher's quoted path."""
    layout = Layout(places)
    ours = os.path.exists(layout.env_file) and os.environ.get(ENV_FILE, layout.env_file) == layout.env_file
    if (ours and not _has_own_env(places, workspace)) or not os.path.exists(layout.launcher):
        return "collabd"
    return shell_word(layout.launcher)


def _has_own_env(places: Places, workspace: str) -> bool:
    """A project's `env` takes the place of the whole of the user's, and so of our entry in it."""
    if not (workspace and os.path.isdir(os.path.join(workspace, PROJECT_FOLDER))):
        return False
    from collab.host import settings

    files = set(settings.project_paths(workspace)) - {settings.path(places.home)}
    try:
        return any(mentions(str(file), b'"env"') and settings.read(file).has_env() for file in files)
    except CollabError:
        return True
