"""Exact distributions over the neutral tree."""
