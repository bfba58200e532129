from msgspec import Struct

from collab.i18n import Phrase


class Schedule(Struct):
    def brief_lines(self, team: str) -> list[Phrase]:
        return []
