"""How much a table may hold, and how much one command may roll on tables."""

MAX_ROWS = 1_000
"""Of a table, and cards of a deck."""
MAX_ROW = 500
MAX_TEXT = 100_000
"""Characters in all of a table's rows."""
MAX_DICE_TEXT = 60
MAX_FILE_BYTES = 1_000_000

MAX_COUNT = 100
"""Rows or cards that one command asks for."""
MAX_DEPTH = 10
MAX_TABLES = 50
"""That one command can reach, through rows that roll other tables."""
MAX_THROWS = 500
"""Of one command: one for each row, and one for each `[[…]]` of dice in those."""
MAX_OUTPUT = 10_000
"""Characters in one command's results."""
