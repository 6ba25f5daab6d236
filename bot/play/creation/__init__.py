"""Making a character a step at a time. Its sheet is stored first, and holds all the progress."""
