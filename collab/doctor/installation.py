"""The host's homes, our entries in its settings, and whether the hook's command line really runs."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Iterator

from collab.doctor.findings import REINSTALL, Finding, note, ok, problem, warning
from collab.errors import CollabError
from collab.host import environment, homes, settings
from collab.host.children import NO_CONSOLE
from collab.host.hooks import Event
from collab.host.shapes import watched_paths
from collab.i18n import Phrase
from collab.places import Places
from collab.setup import hooks, receipt

_HOOK_SECONDS = 15


def check_homes(places: Places) -> Iterator[Finding]:
    if os.path.isdir(places.home):
        yield ok("home", Phrase("The host's home is {home}.", home=places.home))
    else:
        text = Phrase("There is no host home at {home}.", home=places.home)
        yield problem("home", text, Phrase("Start the app once, or name its home with --home."))
    known = map(os.path.realpath, [*homes.existing(), *receipt.other_homes(places)])
    for home in sorted(set(known) - {os.path.realpath(places.home)}):
        remedy = Phrase('If your sessions are there, run `collabd doctor --home "{home}"`.', home=home)
        yield note("home", Phrase("There is another home at {home}.", home=home), remedy)


def check_hooks(places: Places) -> Iterator[Finding]:
    try:
        installed, found = hooks.installed(places), settings.read(settings.path(places.home))
    except (CollabError, OSError) as error:
        text = Phrase("The host's settings cannot be read: {error}", error=str(error))
        yield problem("hooks", text, Phrase("Mend that file, then run `collabd install`."))
        return
    if found.hooks_disabled():
        yield problem(
            "hooks", Phrase("All hooks are turned off."), Phrase("Remove disableAllHooks from settings.json.")
        )
    if found.has_bom():
        text = Phrase("settings.json starts with a BOM, so older engines ignore it.")
        yield warning("hooks", text, Phrase("Save it as UTF-8 without one."))
    if set(installed) == set(hooks.wanted(places)) and not found.overrules_others(hooks.is_ours):
        yield ok("hooks", Phrase("The hooks are in settings.json."))
        yield _run_hook_line(places)
    elif installed:
        yield problem("hooks", Phrase("The hooks in settings.json are incomplete or out of date."), REINSTALL)
    elif any("collabd" in name for name in found.enabled_plugins()):
        remedy = Phrase(
            "Run `collabd install` if you use the desktop app, which may not run a plugin's hooks."
        )
        yield note(
            "hooks", Phrase("The hooks come from the plugin, so their command line was not tried."), remedy
        )
    else:
        yield problem("hooks", Phrase("The hooks are not installed."), REINSTALL)


def _run_hook_line(places: Places) -> Finding:
    """SessionStart's synchronous entry, for no session: it goes through every layer and records nothing."""
    line = next(h.command for h in hooks.wanted(places) if f"set {Event.SESSION_START} answer;" in h.command)
    shell, began = settings.hook_shell(), time.monotonic()
    if not shell:
        remedy = Phrase("Run `collabd doctor` in a chat, where the app's own Git Bash is known.")
        return warning("hook-line", Phrase("No Git Bash was found to try the hook in."), remedy)
    try:
        done = subprocess.run(
            [shell, "-c", line],
            input=b"{}",
            capture_output=True,
            env=environment.for_children(),
            timeout=_HOOK_SECONDS,
            creationflags=NO_CONSOLE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        text = Phrase("The hook cannot be run in {shell}: {error}", shell=shell, error=str(error))
        return problem("hook-line", text, Phrase("Mend that shell, or name another in CODEBUDDY_CODE_SHELL."))
    if watched_paths(done.stdout):
        took = f"{time.monotonic() - began:.2f}"
        return ok("hook-line", Phrase("The hook runs in {shell}, in {seconds} s.", shell=shell, seconds=took))
    said = (done.stderr or done.stdout).decode(errors="replace").strip().rpartition("\n")[2][:200]
    text = Phrase("The hook gave no usable answer in {shell}: {said}", shell=shell, said=said or "-")
    return problem("hook-line", text, REINSTALL)


def check_copies(places: Places, workspaces: list[str]) -> Iterator[Finding]:
    try:
        copies = hooks.other_copies(places, *workspaces)
    except (CollabError, OSError) as error:
        yield note(
            "copies", Phrase("Other copies of collabd could not be looked for: {error}", error=str(error))
        )
        return
    # The command line is not shown: someone may have put the gateway's password in it.
    for file in dict.fromkeys(copy.file for copy in copies if not copy.is_plugin):
        text = Phrase("A hook in {file} runs another copy of collabd, which may deliver mail too.", file=file)
        yield warning("copies", text, Phrase("Remove that hook."))
