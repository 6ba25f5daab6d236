"""Message catalogues, and how they are extracted from the source."""
