"""Commands for what a campaign's channels share."""
