"""Random tables and decks in a server: whose they are, and rolling or drawing from them."""
