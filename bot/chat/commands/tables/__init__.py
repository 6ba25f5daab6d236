"""`/table` and `/deck`."""
