"""Set-up and privacy."""
