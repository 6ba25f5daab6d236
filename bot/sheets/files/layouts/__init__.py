"""Finding characters and their facts in tables and in notes."""
