"""Games that are written down in a file, with no code of their own."""
