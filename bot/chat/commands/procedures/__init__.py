"""The games' commands, asks and contests, and their messages."""
