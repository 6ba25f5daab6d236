"""Channels, threads and servers: who is in them, and what the bot may do there."""
