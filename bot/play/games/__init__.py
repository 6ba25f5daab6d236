"""A server's own games, and moving sheets between games."""
