"""Finding, making and changing characters, and undoing changes."""
