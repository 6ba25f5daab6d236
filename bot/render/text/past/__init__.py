"""The words of rolls that have been logged."""
