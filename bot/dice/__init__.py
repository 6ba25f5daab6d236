"""Parsing the roll language, lowering it to a neutral tree, and rolling that tree."""
