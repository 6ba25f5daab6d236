"""Sheets as files: JSON, CSV and plain text."""
