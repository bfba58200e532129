"""Putting collabd into a host's home, and taking it out again."""
