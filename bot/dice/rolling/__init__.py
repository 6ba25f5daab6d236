"""Rolling the neutral tree, and what comes of it."""
