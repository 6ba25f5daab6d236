"""The controls of `/start`, and of the guide to making a character."""

from bot.chat.runtime.registry import Control
from bot.core.refusal import MAKE_A_CHARACTER
from bot.play.admin.setup import Reach

START = Control[()]("start")
SET_UP = Control[Reach, int, str]("start_set")
"""The scope, the stretch of the menu of games that is shown, and what was tapped."""

MAKE = Control[()](MAKE_A_CHARACTER.control)
MAKE_IN = Control[int, str]("make_in")
"""The stretch of the menu of games, and the name if it has been typed."""
NAMED = Control[str]("make_named")
"""The game. The first argument of each that follows is a sheet's id."""
GUIDE = Control[int]("make_guide")
SAMPLE = Control[int]("make_sample")
SKILLS = Control[int, int]("make_skills")
WEAPON = Control[int, str]("make_weapon")
FORM = Control[int, str]("make_form")
FILLED = Control[int, str]("make_filled")

CREATE, NUMBERS, PICKED, VALUES, ARMS, DETAILS = "c", "n", "s", "v", "a", "d"
"""The first letter of each form's key. Any rest is places in a list, with commas between."""
