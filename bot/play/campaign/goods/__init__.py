"""Handing things over, and the stash that a party shares."""
