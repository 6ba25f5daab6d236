"""How large a sheet may grow."""

MAX_ENTRIES = 500
"""Values, text fields, counters, items, spells and macros."""
MAX_MARKS = 500
"""Effects, wounds and a game's other lists. Counted apart, so that a full sheet can still play."""
MAX_ALL_ENTRIES = 2 * MAX_ENTRIES + MAX_MARKS + 20
"""With each counter's maximum, the game's own tracks and the notes."""
MAX_TEXT = 600_000
MAX_BYTES_TOGETHER = 8_000_000
"""Of the sheets that one command works on, as stored. It is more than a file may bring in."""
MAX_NAME = 60
MAX_FORMULA = 200
MAX_NOTE = 4_000
MAX_ENTRY_NOTE = 500
MAX_PROPERTIES = 30
MAX_AMOUNT = 10**12
MAX_SHEETS_A_PLAYER = 100
MAX_NPCS_A_PLAYER = 500
MAX_DELETED_A_PLAYER = 1_000
