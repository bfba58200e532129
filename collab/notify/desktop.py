"""A notification on this machine's desktop, through what each system ships with.

The text travels as arguments or in the environment, and is never part of a script.
"""

from __future__ import annotations

import html
import os
import subprocess
import sys

from collab.host.children import NO_CONSOLE
from collab.host.environment import for_children
from collab.model.notifications import NotificationState

_SECONDS = 10
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")
# A toast must come from a registered app, and Windows PowerShell is one.
_POWERSHELL = "; ".join(
    [
        "$ErrorActionPreference = 'Stop'",
        "$ui = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications,"
        " ContentType = WindowsRuntime]",
        "$null = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument,"
        " ContentType = WindowsRuntime]",
        "$xml = New-Object Windows.Data.Xml.Dom.XmlDocument",
        "$xml.LoadXml($env:COLLABD_TOAST)",
        r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'",
        "$ui::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))",
    ]
)


def invocation(platform: str, title: str, body: str, link: str | None) -> tuple[list[str], dict[str, str]]:
    if platform == "darwin":
        script = [word for line in _APPLESCRIPT for word in ("-e", line)]
        return ["/usr/bin/osascript", *script, "--", title, body], {}
    if platform == "win32":
        # By its full path: Windows looks in the current folder first, and that is the workspace.
        shell = (
            os.environ.get("SYSTEMROOT", r"C:\Windows") + r"\System32\WindowsPowerShell\v1.0\powershell.exe"
        )
        opens = f' activationType="protocol" launch="{html.escape(link)}"' if link else ""
        texts = "".join(f"<text>{html.escape(text)}</text>" for text in (title, body))
        toast = f'<toast{opens}><visual><binding template="ToastGeneric">{texts}</binding></visual></toast>'
        return [shell, "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL], {"COLLABD_TOAST": toast}
    # notify-send reads backslash escapes in the body, and the desktop reads markup.
    markup = html.escape(body, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=collabd", "--", title, markup], {}


def show(title: str, body: str, link: str | None) -> NotificationState:
    argv, extra = invocation(sys.platform, title, body, link)
    try:
        subprocess.run(
            argv,
            env=for_children() | extra,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_SECONDS,
            check=True,
            creationflags=NO_CONSOLE,
        )
    except (OSError, subprocess.SubprocessError):
        return NotificationState.FAILED if sys.platform in ("win32", "darwin") else NotificationState.ABSENT
    return NotificationState.SENT
