"""The words of what lasts between evenings."""
