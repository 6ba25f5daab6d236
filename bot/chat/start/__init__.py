"""`/start`, and making a character by menus and forms."""
