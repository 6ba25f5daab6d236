"""Rolls as people really type them: stray characters, comments, habits and mistakes."""
