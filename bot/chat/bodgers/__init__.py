"""The `/bodgers` commands."""
