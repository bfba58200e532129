"""The environments on a stage, built from nothing so that the real home cannot leak in."""

import os
import shutil
import sys
from pathlib import Path

INHERITED = (
    *("PATH", "LANG", "LC_ALL", "TZ", "USER", "LOGNAME"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "USERNAME"),
)
SCRATCH_FOLDERS = {
    "XDG_CONFIG_HOME": ".config",
    "XDG_CACHE_HOME": ".cache",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
    # On Windows platformdirs asks the system, not the two variables above.
    "WIN_PD_OVERRIDE_APPDATA": "AppData/Roaming",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "AppData/Local",
}
OFFLINE = (
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTOUPDATER",
    "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE",
)


def script_environment(user_home: Path, temp: Path) -> dict[str, str]:
    env = {name: os.environ[name] for name in INHERITED if name in os.environ}
    env |= {name: str(user_home / folder) for name, folder in SCRATCH_FOLDERS.items()}
    env |= dict.fromkeys(("HOME", "USERPROFILE"), str(user_home))
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temp))
    if sys.platform != "win32":
        env["SHELL"] = shutil.which("bash") or "/bin/sh"
    return env


def engine_environment(home: Path, model_url: str, password: str) -> dict[str, str]:
    """What an engine has on top of a script's environment."""
    return dict.fromkeys(OFFLINE, "1") | {
        "CODEBUDDY_CONFIG_DIR": str(home),
        "CODEBUDDY_API_KEY": "dummy",
        "CODEBUDDY_BASE_URL": f"{model_url}/v1",
        "CODEBUDDY_GATEWAY_PASSWORD": password,
        "CODEBUDDY_INCLUDE_TOPIC_MESSAGE": "1",  # without a terminal, AI titles are otherwise off
        "HTTP_PROXY": model_url,
        "HTTPS_PROXY": model_url,
        "NO_PROXY": "127.0.0.1,localhost",
    }
