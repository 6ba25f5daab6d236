"""One side's pool: an Aspect, its modifier dice, and the Inspiration that Willpower buys."""

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice.tree import Check, Side
from bot.games.empyrean.game import DRIVE, GAME, RESISTS
from bot.games.empyrean.pools import dice_words
from bot.rules.procedures.lines import CANCEL, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character

MODIFIERS = "modifiers"
_INSPIRE = "inspire"
_OFFERED_DICE = (3, 2, 1, -1, -2, -3)


def spend_willpower(scene: Scene, who: Character) -> None:
    if who.id < 0:
        raise Refusal(
            "Willpower is spent from a sheet. Without one, add the Inspiration to `dice` instead."
        )
    GAME.require_able(who)
    scene.charge(Shift(who.id, "Willpower", -1, cost=True))


def require_aspect(who: Character, aspect: str) -> None:
    if who.id < 0 and not who.formula(aspect):
        raise Refusal(
            "That needs the {aspect} of {who}. Add `{aspect} 3` to their values, or a number alone "
            "for every other Aspect.",
            aspect=aspect,
            who=who,
        )


class Effort(Frozen, frozen=True):
    sheet: int
    aspect: str
    dice: int = 0
    inspired: bool = False

    def check(self, scene: Scene, *more: int, need: int = 1, option: str = "") -> Check:
        """The pool, with any Inspiration paid for."""
        who = scene[self.sheet]
        require_aspect(who, self.aspect)
        parts = *more, self.dice, _inspire(scene, who) if self.inspired else 0
        return scene.check(
            who, self.aspect, *parts, vs=need if need > 1 else None, options=[option]
        )

    def is_defenceless(self, scene: Scene) -> bool:
        return self.aspect != RESISTS and GAME.is_helpless(scene[self.sheet])

    def opposing(self, scene: Scene) -> Side:
        """The pool with which this side answers a contest."""
        if self.is_defenceless(scene):
            return GAME.no_dice(scene[self.sheet], self.aspect)
        return self.check(scene).left

    def ask(self, scene: Scene, question: Message, then: Step, *buttons: Option) -> None:
        """Wait for this side. The menu is public, so a hidden NPC's shows nothing picked."""
        who = scene[self.sheet]
        open = not who.sheet.hidden
        options = [
            Option(str(n), dice_words(n), "", open and n == self.dice) for n in _OFFERED_DICE
        ]
        if not open or (who.sheet.all(DRIVE) and not GAME.is_helpless(who)):
            about = msg("1 Willpower, for a die from each Drive")
            options.insert(0, Option(_INSPIRE, msg("Inspiration"), about, open and self.inspired))
        menu = Menu(MODIFIERS, msg("Modifier dice or Inspiration first?"), tuple(options), 0, 2)
        scene.ask(
            question, then, *buttons, CANCEL, menu, of=who, users=[scene.starter], is_defence=True
        )

    def answered(self, scene: Scene, answer: Answer) -> "Effort":
        """With what this side has picked. The side that began may only cancel."""
        if not scene.controls(scene[self.sheet]):
            raise Refusal("That choice is the other side's to make.")
        if answer.key != MODIFIERS:
            return self
        dice = [int(value) for value in answer.values if value != _INSPIRE]
        if len(dice) > 1:
            raise Refusal("Pick one number of dice, with or without Inspiration.")
        return replace(self, dice=sum(dice), inspired=_INSPIRE in answer.values)

    def cancel(self, scene: Scene) -> None:
        plain = msg("Cancelled.")
        undo = msg("Cancelled. **Undo** gives the Willpower back.")
        scene.say(undo if self.inspired else plain, about=scene[self.sheet], otherwise=plain)


def _inspire(scene: Scene, who: Character) -> int:
    spend_willpower(scene, who)
    exertion = GAME.exertion(who)
    if not exertion.terms:
        raise Refusal(exertion.price)
    ((drives, _),) = exertion.terms
    scene.say("-# ✨ {who} is inspired: {dice}", who=who, dice=dice_words(drives), about=who)
    return drives


def is_waited_for(who: Character, defenceless: bool) -> bool:
    """Whether someone answers before the dice are thrown.

    Nobody does for a side without a sheet, or with nothing to roll. A hidden NPC's GM always does,
    so that the wait tells nothing.
    """
    return who.id > 0 and (who.sheet.hidden or not defenceless)


def require_two(who: Character, other: Character) -> None:
    if other.id == who.id:
        raise Refusal("That takes two. Name someone else, or say who acts with `character`.")
