"""Experience, and what it buys."""
