"""The games: one folder each, behind the `Game` interface."""
