"""Rolls in chat messages."""
