"""Reading the roll language, and lowering it to the neutral tree."""
