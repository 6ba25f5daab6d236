"""Wounds, hazards and healing."""
