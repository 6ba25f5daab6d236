"""Backups, expiry, and finding or erasing one user's data."""
