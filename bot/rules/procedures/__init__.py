"""Procedures of several steps, and the ones that every game shares."""
