"""Our hook entries: the ones we want, the ones that are there, and other copies of collabd."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from collab.host import settings
from collab.host.settings import HookEntry
from collab.i18n import Phrase
from collab.layout import HOOK_SCRIPT, Layout, asset, shell_word
from collab.places import Places

# How every entry starts. The trap is in the command line because dash exits 2 when `.` finds no file,
# and 2 makes the host throw away the user's prompt.
_OPENING = "trap 'exit 0' 0;set "
_PLUGIN_SCRIPT = '"${CODEBUDDY_PLUGIN_ROOT}/hooks/plugin.sh"'


@dataclass(frozen=True)
class Copy:
    """Another collabd: a hook's command line, or a plugin's name. Our own plugin stands down by itself."""

    file: str
    what: str
    is_plugin: bool


def wanted(places: Places) -> list[HookEntry]:
    """The plugin's entries, pointed at this home's own script."""
    script = shell_word(Layout(places).hook)
    wiring = settings.read(Path(asset("hooks", "hooks.json"))).hooks()
    return [replace(hook, command=hook.command.replace(_PLUGIN_SCRIPT, script)) for hook in wiring]


def is_ours(hook: HookEntry) -> bool:
    return hook.command.startswith(_OPENING) and hook.command.endswith(f"/{HOOK_SCRIPT}'")


def installed(places: Places) -> list[HookEntry]:
    return [hook for hook in settings.read(settings.path(places.home)).hooks() if is_ours(hook)]


def obstacles(places: Places) -> list[Phrase]:
    """What else in settings.json may keep our hooks from working, each with its remedy."""
    found = settings.read(settings.path(places.home))
    said = []
    if found.hooks_disabled():
        said.append(Phrase("settings.json has disableAllHooks. No mail moves until you turn that off."))
    if found.has_bom():
        said.append(Phrase("Older engines ignore a settings.json with a BOM. Save it as UTF-8 without one."))
    if any("collabd" in hook.command and not is_ours(hook) for hook in found.hooks()):
        said.append(Phrase("Other hooks in settings.json mention collabd. Remove them if they are old."))
    return said


def other_copies(places: Places, *workspaces: str) -> list[Copy]:
    """In the home's settings, and in those of the given workspaces."""
    own_file = settings.path(places.home)
    copies = []
    for file in settings.all_paths(places.home, *workspaces):
        found = settings.read(file)
        foreign = [hook for hook in found.hooks() if not (file == own_file and is_ours(hook))]
        copies += _mentions(file, [hook.command for hook in foreign], is_plugin=False)
        copies += _mentions(file, found.enabled_plugins(), is_plugin=True)
    return copies


def _mentions(file: Path, texts: list[str], *, is_plugin: bool) -> list[Copy]:
    return [Copy(str(file), text, is_plugin) for text in dict.fromkeys(texts) if "collabd" in text.lower()]
