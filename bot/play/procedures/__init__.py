"""Running actions, asks and contests, and showing them."""
