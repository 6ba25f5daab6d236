"""From a typed roll to a check: names, macros and the choice of game."""
