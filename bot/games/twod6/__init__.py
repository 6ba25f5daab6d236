"""2d6, by Josh Gardner, with house rules and three systems of magic."""
