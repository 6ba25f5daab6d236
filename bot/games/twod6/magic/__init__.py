"""Casting spells in each of the three systems."""
