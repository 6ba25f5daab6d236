"""Commands and controls for sheets and NPCs."""
