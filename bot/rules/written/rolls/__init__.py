"""A game file's rolls: compiled once into schemes, and lowered each time that one is typed."""
