"""Forgetting what is no longer needed."""

KEEP_DAYS = 90
"""How long logged rolls and untouched plays are kept."""
