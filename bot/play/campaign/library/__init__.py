"""What a server keeps to use again: its bestiary and its armoury."""
