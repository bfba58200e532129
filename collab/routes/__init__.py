"""The ways in which mail reaches a session.

Every route first reserves its batch, so that two cannot both send it, and is proved in the same way,
from the transcript. `gateway` and `acp` push the text; at a turn's end the Stop hook hands it over; a
waiter only starts a turn that will end.
"""
