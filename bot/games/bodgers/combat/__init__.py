"""Melee, missiles and spirit combat."""
