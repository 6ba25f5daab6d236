"""Making a character, and raising their skills and stats."""
