"""A game file's shape, and reading one that is untrusted."""
