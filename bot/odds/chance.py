"""The chance that ordinary replies show beside a check."""

from bot.dice.tree import Check


def chance_of(check: Check) -> float | None:
    """The chance of success or a win; None where it is not cheap to compute exactly."""
    return None
