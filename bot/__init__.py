"""Astragal: a Discord dice-and-sheet bot. `str(bot.roll("2d6+3"))` is what chat shows."""

from bot.library import Rolls, roll
from bot.core.refusal import Refusal

__all__ = ["Refusal", "Rolls", "roll"]
