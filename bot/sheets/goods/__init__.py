"""What can pass from one sheet to another: items, and plain numbers such as money."""
