"""Which approvals the user's words give. A message that holds anything but verdicts and ids gives none."""

from __future__ import annotations

import re
import unicodedata

# A message is reduced to its shape: an I for each id, Y for yes, N for no, and a comma between clauses.
_TOKENS = re.compile(
    r"(?P<I>p-[0-9a-f]{8}(?![0-9a-z]))"
    r"|(?P<N>(?:deny|denied|reject|rejected|no)(?![a-z])|拒绝|驳回|不(?:批准|同意|允许|通过|可以|行))"
    r"|(?P<Y>(?:approve|approved|allow|yes|ok|okay)(?![a-z])|批准|同意|允许|通过|可以|好的)"
    r"|(?P<stop>[,.;!。\n]|but(?![a-z])|但是?)"
    r"|(?P<filler>(?:i|please|and|both|thanks|thank you|collabd)(?![a-z])"
    r"|谢谢|[我请和与及都也吧、:&\s\"'`“”‘’「」])"
    r"|(?P<other>.)"
)
_VERDICT_FIRST, _IDS_FIRST = "(?:Y+|N+)I+", "I+(?:Y+|N+)"


def approved_in(words: str) -> set[str]:
    tokens = list(_TOKENS.finditer(unicodedata.normalize("NFKC", words).lower()))
    kinds = [token.lastgroup or "" for token in tokens]
    if "other" in kinds or "Y" not in kinds:
        return set()
    ids = [token[0] for token in tokens if token.lastgroup == "I"]
    if "N" not in kinds:
        return set(ids)
    verdicts = _verdicts("".join({"stop": ",", "filler": ""}.get(kind, kind) for kind in kinds))
    denied = {one for one, yes in zip(ids, verdicts, strict=False) if not yes}
    return set(ids) - denied if verdicts else set()


def _verdicts(shape: str) -> list[bool]:
    """One for each id, or none if it is not plain which verdict goes with which."""
    if not re.search("(?:^|,)I+[YN]", shape):
        # A list of ids goes on past a comma.
        shape = re.sub(",+(?=I)", "", shape)
    verdicts: list[bool] = []
    for clause in shape.split(","):
        group = _IDS_FIRST if clause.startswith("I") else _VERDICT_FIRST
        if not re.fullmatch(f"Y*|(?:{group})+", clause):
            return []
        verdicts += ["Y" in found for found in re.findall(group, clause) for _id in range(found.count("I"))]
    return verdicts
