"""Empyrean: pools of twelve-sided dice, and five Aspects."""
