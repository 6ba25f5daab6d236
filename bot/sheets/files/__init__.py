"""Sheets as files: JSON, CSV, workbooks and plain text."""
