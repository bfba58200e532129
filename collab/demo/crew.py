"""A stage with collabd installed, driven through the command line as a user's script would."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil

from collab.errors import CollabError
from collab.stage import Stage


class Crew:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.config = stage.user_home / "collabd-config" / "config.toml"
        self.config.parent.mkdir()
        for env in (stage.env, stage.script_env):
            env["COLLABD_CONFIG_DIR"] = str(self.config.parent)
        self.configure("")
        self.ask("install", "--home", str(stage.home))

    def configure(self, toml: str) -> None:
        # A scripted team must not raise notifications on the real desktop.
        self.config.write_text(f"{toml}\n[notify]\ndesktop = false\n", encoding="utf-8")

    def run(
        self, *argv: str, text: str | None = None, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Run collabd with no password and no session."""
        command = [sys.executable, "-X", "utf8", "-m", "collab", *argv]
        folder, env = (
            cwd or self.stage.workspace,
            self.stage.script_env | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        return subprocess.run(
            command, input=text or "", capture_output=True, encoding="utf-8", cwd=folder, env=env
        )

    def ask(self, *argv: str, text: str | None = None, cwd: Path | None = None) -> Any:
        done = self.run(*argv, "--json", text=text, cwd=cwd)
        if done.returncode:
            raise CollabError(done.stderr.strip())
        return json.loads(done.stdout)

    def processes(self) -> list[list[str]]:
        """The command lines of collabd's own processes."""
        found = []
        for process in self.stage.processes.running():
            try:
                line = process.cmdline()
            except psutil.Error:
                continue
            if any(word.endswith("start.py") for word in line):
                found.append(line)
        return found
