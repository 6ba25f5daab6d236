"""Results as words and pictures, in the reader's language."""
