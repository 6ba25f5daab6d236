"""The `/empyrean` commands."""
