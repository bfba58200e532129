from collab.decide.plan import Plan
from collab.places import Places
from collab.store import Store


def refresh(places: Places, db: Store, plan: Plan, leaving: bool) -> None:
    pass
