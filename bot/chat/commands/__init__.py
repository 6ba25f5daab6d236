"""The commands that every game shares. `registry` finds each module here by itself."""
