"""Connections, transactions, the cache and migrations."""
