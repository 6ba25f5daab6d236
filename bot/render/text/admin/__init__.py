"""The words of setting up, of help and of privacy."""
