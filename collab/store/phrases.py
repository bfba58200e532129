"""Phrases are stored as template and values, so that each reader gets their own language."""

from __future__ import annotations

import functools

from collab.i18n import Phrase


def pack(phrase: Phrase | None) -> str | None:
    if phrase is None:
        return None
    import json

    return json.dumps(phrase, default=lambda inner: {"$": inner.template, **inner.values})


# Mail that is held together has the same reason.
@functools.lru_cache(maxsize=64)
def unpack(packed: str) -> Phrase:
    import json

    phrase: Phrase = json.loads(packed, object_hook=lambda values: Phrase(values.pop("$"), **values))
    return phrase
