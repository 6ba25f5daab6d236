"""Astragal: a Discord dice-and-sheet bot. `str(bot.roll("2d6+3"))` is what chat shows."""

from bot.core.refusal import Refusal
from bot.library import Rolls, roll

__all__ = ["Refusal", "Rolls", "roll"]
