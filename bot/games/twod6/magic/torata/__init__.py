"""Torata magic: listed spells in tiers, paid for in EP."""
