"""How the entries that the game itself writes are worded on a card and in an Apply line.

They are stored in English. `render.text.changes` looks each up: a name without its number, and a
property as its key followed by `{value}`.
"""

from bot.core.message import term

NAMES = (
    term("Wound"),
    term("Poison"),
    term("Smothering"),
    term("Needs First Aid"),
    term("Needs Physician"),
)
PROPERTIES = term("at {value}"), term("takes {value}"), term("form {value}")
