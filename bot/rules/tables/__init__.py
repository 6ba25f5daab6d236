"""Random tables and decks: reading their rows, and rolling or drawing from them."""
