from collab.actions import Action
from collab.decide.teams import Teams
from collab.snapshot import Snapshot


def run(snapshot: Snapshot, teams: Teams) -> list[Action]:
    return []
