"""The `/2d6` commands."""
