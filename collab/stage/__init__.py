"""Real engines and a scripted model in a scratch folder, for the demo, the tests and the benchmark."""

from collab.stage.completions import Request
from collab.stage.engines import DEFAULT_ENGINE, ENGINES, NPM_ENGINES
from collab.stage.model import Model
from collab.stage.stage import Stage
from collab.stage.steps import Bash, Fail, Hold, Say, Step, Tool, Usage
from collab.stage.waiting import until
from collab.stage.window import Prompt, Window

__all__ = [
    "DEFAULT_ENGINE",
    "ENGINES",
    "NPM_ENGINES",
    "Bash",
    "Fail",
    "Hold",
    "Model",
    "Prompt",
    "Request",
    "Say",
    "Stage",
    "Step",
    "Tool",
    "Usage",
    "Window",
    "until",
]
