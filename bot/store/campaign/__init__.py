"""What a campaign keeps beside its sheets."""
