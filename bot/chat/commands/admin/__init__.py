"""Set-up, privacy and help."""
