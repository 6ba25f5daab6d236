"""What every game is built from: its interface, checks, actions, gear and procedures."""
