"""A scratch machine with real engines on it."""

import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from collab.stage import engines
from collab.stage.environment import engine_environment, script_environment
from collab.stage.gateway import GatewayHost, free_port
from collab.stage.host import Host
from collab.stage.model import MODEL, Model
from collab.stage.processes import Processes
from collab.stage.resident import ResidentHost, scripted_product
from collab.stage.window import Window


class Stage:
    def __init__(self, root: Path, engine: str = engines.DEFAULT_ENGINE) -> None:
        self.root = root.resolve()
        self.engine = engine
        self.user_home = self.root / "home"
        self.home = self.user_home / ".workbuddy"
        self.workspace = self.root / "shop"
        self.password = secrets.token_urlsafe(24)
        temp, logs = self.root / "tmp", self.root / "logs"
        for folder in (self.home, self.workspace, temp, logs):
            folder.mkdir(parents=True, exist_ok=True)
        self.processes = Processes(self.user_home, logs)
        self.model = Model()
        self.script_env = script_environment(self.user_home, temp)
        self.env = self.script_env | engine_environment(self.home, self.model.url, self.password)
        self._resident: ResidentHost | None = None
        self._starting_resident = threading.Lock()
        self._configure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        try:
            self.processes.end()
        finally:
            self.model.close()

    def open(
        self,
        title: str | None = None,
        cwd: Path | None = None,
        resume: str | None = None,
        engine: str | None = None,
    ) -> Window:
        """Open a new session, or the earlier one whose id is `resume`."""
        cwd = cwd or self.workspace
        cwd.mkdir(parents=True, exist_ok=True)
        host = self._host(engines.fetch(engine or self.engine), cwd)
        window = Window(host, self.model, self.home, cwd, resume)
        if title is not None:
            window.rename(title)
        return window

    def open_many(self, *titles: str | None, cwd: Path | None = None) -> list[Window]:
        """Open a window for each title, all at once and so in no certain order."""
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda title: self.open(title, cwd), titles))

    def _configure(self) -> None:
        models = {"models": [self.model.entry()], "availableModels": [MODEL]}
        settings = {"model": MODEL, "trustedDirectories": [str(self.workspace), f"{self.root}/**"]}
        (self.home / "models.json").write_text(json.dumps(models, indent=2), encoding="utf-8")
        (self.home / "settings.json").write_text(json.dumps(settings, indent=2), encoding="utf-8")

    def _host(self, engine: engines.Engine, cwd: Path) -> Host:
        if engine.name != "resident":
            return self._start_gateway(engine, cwd)
        with self._starting_resident:
            if self._resident is None or self._resident.child.popen.poll() is not None:
                self._resident = self._start_resident(engine)
            return self._resident

    def _start_resident(self, engine: engines.Engine) -> ResidentHost:
        product = scripted_product(engine.package, self.model)
        overlay = {"schemaVersion": 1, "kind": "overlay", "configuration": product}
        config = self.root / "product.json"
        config.write_text(json.dumps(overlay), encoding="utf-8")
        command = [*engine.command, "--acp-version", "v2", "--product-config", str(config)]
        child = self.processes.start(command, self.user_home, self.env, log=engine.name, stdio=True)
        return ResidentHost(child, product)

    def _start_gateway(self, engine: engines.Engine, cwd: Path) -> GatewayHost:
        port = free_port()
        command = [*engine.command, "--serve", "--host", "127.0.0.1", "--port", str(port), "--model", MODEL]
        bundle = {"CODEBUDDY_FORCE_LITE_WB_BUNDLE": "1"} if engine.name == "workbuddy" else {}
        child = self.processes.start(command, cwd, self.env | bundle, log=f"{engine.name}-{port}")
        return GatewayHost(child, port, self.password)
