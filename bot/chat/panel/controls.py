"""The panel's controls. The first argument of each is the id of the sheet that it is for."""

from bot.chat.runtime.messages.controls import Button, button
from bot.chat.runtime.registry import Control
from bot.core.message import Text, msg

HOME, COUNTERS, THINGS, TABLE, PARTY = "home", "counters", "things", "table", "party"
OTHERS, GIVING, STASH = "others", "giving", "stash"
"""The screens, besides one for each form."""

OPEN = Control[int]("play")
"""Opens a new panel. With 0, for whoever the user would act as."""
SCREEN = Control[int, int, str]("panel")
GO_TO = Control[int, int]("panel_more")
SWITCH = Control[int, int]("panel_switch")
QUICK = Control[int, int]("panel_roll")
AIM = Control[int, int, str, str]("panel_aim")
PICK = Control[int, int, int, str, str]("panel_pick")
TYPED = Control[int, int, str, str]("panel_typed")
GO = Control[int, int, bool, str]("panel_go")
STEP = Control[int, int, int, str]("panel_step")
COUNTED = Control[int, int, str]("panel_counted")
END_EFFECT = Control[int]("panel_end")
CHORE = Control[int, str]("panel_chore")
CHORE_TYPED = Control[int, str]("panel_chore_typed")
SAVED = Control[int, int, str]("panel_saved")
COPIES = Control[int, int]("panel_copies")
FIGHT_WITH = Control[int]("panel_fight")
MOVE = Control[int, bool]("panel_party")
ASK = Control[int, int]("panel_ask")
PASS = Control[int, int, int]("panel_pass")
"""With the fight, and its count of steps when the button was made."""
HARM = Control[int, int, str]("panel_harm")
HARM_TYPED = Control[int, int, str]("panel_harm_typed")
"""Both end with the screen to go back to."""
READY = Control[int]("panel_ready")
THING = Control[int, bool, int]("panel_thing")
"""The flag of this and the next three says that the thing is in the stash."""
HOW_MANY = Control[int, bool, int, str]("panel_many")
HOW_MANY_TYPED = Control[int, bool, str]("panel_many_typed")
HAND_TO = Control[int, bool, int, int, str]("panel_to")
TAKE = Control[int, int, str]("panel_take")


def to(label: Text, sheet: int, screen: str, page: int = 0, *, primary: bool = False) -> Button:
    return button(label, SCREEN, sheet, page, screen, primary=primary)


def back(sheet: int) -> Button:
    return to(msg("◀ Back"), sheet, HOME)
