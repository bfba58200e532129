"""The host's settings.json: its hooks, the sandbox's writable folders and the agents' environment.

The file may hold the gateway password, so none of its text is copied, logged or shown.
"""

from __future__ import annotations

import itertools
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from collab.errors import CollabError
from collab.host import jsonc
from collab.host.environment import ENV_FILE
from collab.host.homes import PROJECT_FOLDER
from collab.host.hooks import Event
from collab.i18n import _

Keys = tuple[str | int, ...]
_WRITABLE = ("sandbox", "extraAllowWrite")
_ENV_FILE = ("env", ENV_FILE)
# Of several hooks' decisions or `watchPaths` the host keeps the last. Ours go first, to leave the user's.
_LAST_WINS = (Event.PERMISSION, Event.SESSION_START)


class Uneditable(CollabError):
    """The file is not one that we can change without loss."""


@dataclass(frozen=True)
class HookEntry:
    event: str
    command: str
    matcher: str | None = None
    timeout: float | None = None

    def group(self) -> dict[str, object]:
        entry = {"type": "command", "command": self.command, "timeout": self.timeout}
        return {**({"matcher": self.matcher} if self.matcher else {}), "hooks": [entry]}


def path(home: str) -> Path:
    return Path(home, "settings.json")


def project_paths(workspace: str) -> list[Path]:
    return [Path(workspace, PROJECT_FOLDER, name) for name in ("settings.json", "settings.local.json")]


def all_paths(home: str, *workspaces: str) -> list[Path]:
    projects = (file for workspace in workspaces for file in project_paths(workspace))
    return list(dict.fromkeys([path(home), Path(home, "settings.local.json"), *projects]))


def skills_dir(home: str) -> Path:
    return Path(home, "skills")


def read(file: Path) -> Settings:
    try:
        return Settings(file.read_bytes().decode())
    except FileNotFoundError:
        return Settings("")
    except json.JSONDecodeError as error:
        raise Uneditable(
            _("{file}, line {line}: {problem}.", file=file, line=error.lineno, problem=error.msg)
        ) from None
    except UnicodeDecodeError:
        raise Uneditable(_("{file} is not UTF-8.", file=file)) from None


class Settings:
    """The text of a settings file, or of a plugin's hooks.json, which has the same shape."""

    def __init__(self, text: str) -> None:
        self.original = text
        self.text = text if text.strip("\ufeff \t\r\n") else text + "{}\n"
        jsonc.parse(self.text)
        # The empty lists and objects that were there before we filled them, and how each was written.
        self.blanks: dict[str, str] = {}

    def _node(self, *keys: str | int) -> jsonc.Node | None:
        return jsonc.parse(self.text).find(*keys)

    def _get(self, kind: type[Any], *keys: str | int) -> Any:
        node = self._node(*keys)
        return node.value if node and isinstance(node.value, kind) else kind()

    def _located_hooks(self) -> Iterator[tuple[Keys, HookEntry]]:
        for event, groups in self._get(dict, "hooks").items():
            for g, group in _objects(groups):
                for h, entry in _objects(group.get("hooks")):
                    if isinstance(command := entry.get("command"), str):
                        hook = HookEntry(event, command, group.get("matcher"), entry.get("timeout"))
                        yield ("hooks", event, g, "hooks", h), hook

    def values(self) -> dict[str, object]:
        return dict(self._get(dict))

    def hooks(self) -> list[HookEntry]:
        return [hook for _keys, hook in self._located_hooks()]

    def overrules_others(self, chosen: Callable[[HookEntry], bool]) -> bool:
        """Whether a chosen hook stands after another whose answer it would replace."""
        orders = ([chosen(hook) for hook in self.hooks() if hook.event == event] for event in _LAST_WINS)
        return any(order != sorted(order, reverse=True) for order in orders)

    def asks_before(self, program: str) -> bool:
        """Whether a rule wants the user asked before every command, or before this program's."""
        rules = (str(rule).replace(" ", "") for rule in self._get(list, "permissions", "ask"))
        return any(
            rule in ("Bash", "Bash(*)") or (rule.startswith("Bash(") and program in rule) for rule in rules
        )

    def has_env(self) -> bool:
        return self._node("env") is not None

    def hooks_disabled(self) -> bool:
        return bool(self._get(bool, "disableAllHooks"))

    def has_bom(self) -> bool:
        """Engines up to 2.163 at least ignore the whole file then; 2.192 reads it."""
        return self.text.startswith("\ufeff")

    def enabled_plugins(self) -> list[str]:
        return [name for name, enabled in self._get(dict, "enabledPlugins").items() if enabled]

    def writable(self) -> list[object]:
        return list(self._get(list, *_WRITABLE))

    def env_file(self) -> str | None:
        """None if the variable is not there at all."""
        node = self._node(*_ENV_FILE)
        return str(node.value) if node else None

    def add_hooks(self, hooks: list[HookEntry]) -> None:
        for event, together in itertools.groupby(hooks, lambda hook: hook.event):
            first = event in _LAST_WINS
            for hook in reversed(list(together)) if first else together:
                self._add(("hooks", event), None, hook.group(), first)

    def add_writable(self, folder: str) -> None:
        self._add(_WRITABLE, None, folder)

    def add_env_file(self, file: str) -> None:
        self._add(("env",), ENV_FILE, file)

    def remove_hooks(self, chosen: Callable[[HookEntry], bool]) -> None:
        while keys := next((keys for keys, hook in self._located_hooks() if chosen(hook)), None):
            alone = len(self._get(list, *keys[:-1])) == 1
            self._remove(keys[:3] if alone else keys)

    def remove_writable(self, folder: str) -> None:
        if folder in self.writable():
            self._remove((*_WRITABLE, self.writable().index(folder)))

    def remove_env_file(self) -> None:
        self._remove(_ENV_FILE)

    def _add(self, keys: tuple[str, ...], key: str | None, value: object, first: bool = False) -> None:
        container = self._node(*keys)
        if container is None:
            self._add(keys[:-1], keys[-1], [value] if key is None else {key: value})
            return
        if not isinstance(container.value, list if key is None else dict):
            raise Uneditable(_("`{key}` in settings.json has an unexpected type.", key=".".join(keys) or "."))
        if not container.children:
            self.blanks[_name(keys)] = self.text[container.start : container.end]
        self.text = jsonc.insert(self.text, container, key, value, first)

    def _remove(self, keys: Keys) -> None:
        """Takes the containers that we made with it, and puts back those that we found empty."""
        outer = keys[:-1]
        if container := self._node(*outer):
            self.text = jsonc.remove(self.text, container, keys[-1])
        container = self._node(*outer)
        if container is None or not jsonc.is_blank(self.text, container):
            return
        if outer and _name(outer) not in self.blanks:
            self._remove(outer)
        else:
            blank = self.blanks.pop(_name(outer), "{}")
            self.text = self.text[: container.start] + blank + self.text[container.end :]


def _name(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _objects(items: object) -> list[tuple[int, dict[str, Any]]]:
    numbered = enumerate(items if isinstance(items, list) else [])
    return [(index, item) for index, item in numbered if isinstance(item, dict)]


def hook_shell() -> str | None:
    """The shell in which the host runs hooks. None on a Windows with no Git Bash that we can find."""
    if chosen := os.environ.get("CODEBUDDY_CODE_SHELL"):
        return chosen
    if sys.platform != "win32":
        return shutil.which(os.environ.get("SHELL", "")) or "/bin/sh"
    git = Path(shutil.which("git") or r"C:\Program Files\Git\cmd\git.exe")
    near_git = [str(folder / "bin" / "bash.exe") for folder in list(git.parents)[1:3]]
    candidates = (os.environ.get("CODEBUDDY_CODE_GIT_BASH_PATH", ""), *near_git)
    return next(filter(os.path.isfile, candidates), None)
