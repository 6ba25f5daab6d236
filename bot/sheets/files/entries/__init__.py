"""A sheet's entries as a file writes them, and the sheet that a character's facts make."""
