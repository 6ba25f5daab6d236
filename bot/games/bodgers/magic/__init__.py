"""Spells and rituals."""
