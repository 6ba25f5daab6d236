"""Commands and controls for rolls, odds and macros."""
