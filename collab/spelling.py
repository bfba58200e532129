"""How an agent must spell our command in its shell."""

from __future__ import annotations

import os

from collab.host.environment import ENV_FILE
from collab.layout import Layout, shell_word
from collab.places import Places


def command(places: Places) -> str:
    """`collabd` where that finds us, or where nothing is installed; else the launcher's quoted path."""
    layout = Layout(places)
    # A project's own settings can take the variable from us.
    ours = os.environ.get(ENV_FILE, layout.env_file) == layout.env_file
    if (ours and os.path.exists(layout.env_file)) or not os.path.exists(layout.launcher):
        return "collabd"
    return shell_word(layout.launcher)
