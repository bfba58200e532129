from collab.places import Places
from collab.schedule.state import Schedule
from collab.store import Store


def load_schedule(places: Places, db: Store, now: float) -> Schedule:
    return Schedule()
