"""Reaching the person."""
