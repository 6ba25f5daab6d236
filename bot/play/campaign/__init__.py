"""What a campaign's channels share."""
