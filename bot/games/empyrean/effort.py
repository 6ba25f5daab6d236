"""One side's pool: an Aspect, its modifier dice, and the Inspiration that Willpower buys."""

from msgspec.structs import replace

from bot.dice.rolling.results import Result
from bot.core.frozen import Frozen
from bot.rules.procedures.procedure import Answer, Menu, Option, Say, Scene, say
from bot.core.markup import escape, typeset
from bot.core.refusal import Refusal
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character

DRIVE = "drive"
MODIFIERS = "modifiers"
_INSPIRE = "inspire"
_OFFERED_DICE = (3, 2, 1, -1, -2, -3)


def willpower_cost(character: Character) -> Change:
    if character.id < 0:
        raise Refusal(
            "Willpower is spent from a sheet. Without one, add the Inspiration to `dice` instead."
        )
    return Shift(character.id, "Willpower", -1, cost=True)


def dice_words(dice: int) -> str:
    return typeset(f"{dice:+} {'die' if abs(dice) == 1 else 'dice'}")


class Effort(Frozen, frozen=True):
    sheet: int
    aspect: str
    dice: int = 0
    inspired: bool = False

    def text(self, scene: Scene, *more: int) -> str:
        """In the roll language, with each source of dice as a term of its own."""
        terms = (*more, self.dice, self._inspiration(scene[self.sheet]))
        return self.aspect + "".join(f"{term:+}" for term in terms if term)

    def _inspiration(self, character: Character) -> int:
        if not self.inspired:
            return 0
        willpower_cost(character)
        if drives := len(character.sheet.all(DRIVE)):
            return drives
        raise Refusal(
            f"Inspiration gives a die for each developed Drive, and {escape(character.name)} has "
            f"none. Add one with {character.command('sheet entry', kind='drive')}."
        )

    def costs(self, scene: Scene) -> tuple[Change, ...]:
        return (willpower_cost(scene[self.sheet]),) if self.inspired else ()

    def lines(self, scene: Scene) -> tuple[Say, ...]:
        character = scene[self.sheet]
        if not self.inspired:
            return ()
        dice = dice_words(self._inspiration(character))
        return (say("-# ✨ {} is inspired: {}", character.name, dice, about=[character]),)

    def menu(self, scene: Scene) -> Menu:
        """For the side that answers. The menu is public, so a hidden NPC's shows nothing picked."""
        character = scene[self.sheet]
        open = not character.sheet.hidden
        options = [
            Option(str(dice), dice_words(dice), chosen=open and dice == self.dice)
            for dice in _OFFERED_DICE
        ]
        if not open or character.sheet.all(DRIVE):
            about = "1 Willpower, for a die from each Drive"
            options.insert(0, Option(_INSPIRE, "Inspiration", about, open and self.inspired))
        return Menu(MODIFIERS, "Modifier dice or Inspiration first?", tuple(options), 0, 2)

    def modified(self, answer: Answer) -> "Effort":
        dice = [int(value) for value in answer.values if value != _INSPIRE]
        if len(dice) > 1:
            raise Refusal("Pick one number of dice, with or without Inspiration.")
        return replace(self, dice=sum(dice), inspired=_INSPIRE in answer.values)


def unjudged(result: Result) -> Result:
    """Successes that are only counted, with no verdict on them."""
    return Result(replace(result.check, right=None, implied=False), result.left)
