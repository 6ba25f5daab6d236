"""Playing by tapping: forms made from a game's declarations, and what a user picked in them."""
