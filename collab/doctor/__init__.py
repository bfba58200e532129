"""Checks of the whole chain, from the host's settings to a session's turn."""
