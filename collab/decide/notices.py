from collab.actions import Action
from collab.alerts import Alert
from collab.snapshot import Snapshot


def push(snapshot: Snapshot, raised: list[Alert]) -> list[Action]:
    return []
