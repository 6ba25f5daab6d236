"""One action a round, for those who are in the channel's fight."""

from typing import Final

from bot.core.message import msg
from bot.rules.helplessness import bar, is_allowed
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character

ACT: Final = "act"
THROW: Final = "throw"
"""The first of two small thrown weapons. The other actions are the styles of melee."""


def spent_on(scene: Scene, who: Character) -> str:
    """What someone has done this round, if anything. A GM's leave to act frees them."""
    return "" if is_allowed(who) else scene.acted.get(who.id, "")


def require_free(scene: Scene, who: Character) -> None:
    if spent_on(scene, who):
        bar(who, msg("{who} has already acted this round. `/fight next` begins another.", who=who))


def spend(scene: Scene, who: Character, what: str = ACT) -> None:
    """Use up someone's action, or refuse if it is gone.

    A defensive parry is no action, evading lasts the round, and two small throws make one action.
    """
    done = spent_on(scene, who)
    if what == "parry" or who.id not in scene.acted or what == done == "evade":
        return
    is_second_throw = what == done == THROW
    if not is_second_throw:
        require_free(scene, who)
    scene.acts[who.id] = ACT if is_second_throw else what
