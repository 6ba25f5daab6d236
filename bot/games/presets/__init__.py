"""The games that ship as files. Each is named after its key."""
