"""The form of a plain roll, or of one that a game file declares. It comes to a typed roll."""

from collections.abc import Container
from weakref import WeakKeyDictionary

from cachetools import cached

from bot.core.message import Text, key_text, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import signed, spell_name
from bot.dice.tree import Check
from bot.play.context import Context
from bot.play.panel.fields import SWITCH, YES, Field, named, numbers
from bot.play.rolls import rolling
from bot.rules.procedures.lines import Option
from bot.rules.written.rolls.roll import Roll
from bot.sheets.character import Character
from bot.sheets.listing import rollable, shown_values
from bot.store.panels import Picks
from bot.store.records import Record, To

WHAT = term("roll")
_DICE = ("d20", "2d6", "d100", "d4", "d6", "d8", "d10", "d12")
_THROWN = ("d4", "d6", "d8", "d10", "d12", "2d6", "2d8")
"""For a roll that has no dice of its own, such as damage."""
_TWICE = Field(
    term("advantage"),
    msg("Roll twice"),
    (Option("adv", msg("Advantage")), Option("dis", msg("Disadvantage"))),
)
_SECRECY: dict[To, Text] = {
    "me": msg("Only me"),
    "gm": msg("Me and the GM"),
    "blind": msg("Only the GM"),
}
_TO = Field(
    "to",
    msg("Who sees it, if not all"),
    tuple(Option(*it) for it in _SECRECY.items()),
    is_kept=True,
)


# A character is immutable, and each tap on a long sheet would otherwise list it again.
@cached(WeakKeyDictionary(), key=lambda who: who)
def things_to_roll(who: Character) -> tuple[Option, ...]:
    """The sheet's macros, stats and skills. A sheet with no game has dice and its numbers too."""
    options = [Option(spell_name(name), label) for name, label in rollable(who)]
    if (
        not any(group.role != "value" for group in who.rules.groups)
        and who.rules.new_values == "value"
    ):
        options += named(_DICE)
    return tuple(options)


@cached(WeakKeyDictionary(), key=lambda who: who)
def _things_to_add(who: Character) -> tuple[Option, ...]:
    """Those, and the sheet's other numbers."""
    things = things_to_roll(who)
    listed = {each.key for each in things}
    values = (spell_name(name) for names in shown_values(who).values() for name in names)
    return things + named(name for name in values if name not in listed)


class RollForm:
    def __init__(self, context: Context, who: Character, roll: Roll | None) -> None:
        self._context, self._who, self._roll = context, who, roll
        self._game = context.games[who.game.key]
        self.name = roll.name if roll else WHAT
        self.id = f"roll {roll.name}" if roll else WHAT
        self.about: Text = key_text(roll.file.about) if roll else msg("A roll from your sheet")

    async def fields_among(self, keys: Container[str]) -> list[Field]:
        return [each for each in await self.fields() if each.key in keys]

    async def fields(self) -> list[Field]:
        roll, who = self._roll, self._who
        things = [*_things_to_add(who)]
        if roll and (roll.file.value_is == "die" or not roll.variants[""].pools):
            things = [*named(_THROWN), *(each for each in things if each.key not in _THROWN)]
            things.sort(key=lambda each: name_key(each.key) not in who.macros)
        required = roll is None or roll.needs_value or roll.file.value_is == "die"
        what = Field(WHAT, msg("Pick one, or two to add"), tuple(things), required, 2, 200, True)
        modifier = Field("modifier", msg("A bonus or penalty"), numbers(-99, 99), longest=60)
        fields = [what, modifier] if roll is None or roll.takes_value else []
        if roll is None or roll.takes_target:
            offered = named([*self._game.target_names(), *map(str, range(1, 31))])
            fields.append(Field("target", msg("The number to reach"), offered, longest=60))
        for name, option in roll.options.items() if roll else ():
            offered = SWITCH if option.is_switch else numbers(*option.range or (0, 10))
            about = (
                ""
                if option.is_switch or option.usual is None
                else msg("Usually {number}", number=option.usual)
            )
            fields.append(
                Field(f"with {name}", about, offered, longest=0 if option.is_switch else 12)
            )
        return [*fields, _TWICE, _TO]

    def text(self, picks: Picks) -> str:
        roll, things = self._roll, picks.get(WHAT, ())
        if not things and (roll is None or roll.needs_value):
            raise Refusal("Pick {what:code} first.", what=WHAT)
        # Dice go first, so that `d20+Might` is not read as a roll of Might.
        value = "+".join(sorted(things, key=lambda each: each not in (*_DICE, *_THROWN)))
        words = [value + "".join(map(signed, picks.get("modifier", ())))]
        # A macro is a whole roll, except to one that only throws the dice that it is given.
        is_macro = bool(things) and name_key(things[0]) in self._who.macros
        if roll and not (is_macro and roll.variants[""].pools):
            words.insert(0, f"{self._game.key} {roll.name}")
        for name, option in roll.options.items() if roll else ():
            for picked in picks.get(f"with {name}", ()):
                words.append(name * (picked == YES) if option.is_switch else f"{name} {picked}")
        words += [f"vs {target}" for target in picks.get("target", ())]
        return " ".join(filter(None, [*words, *picks.get(_TWICE.key, ())]))

    async def check(self, picks: Picks) -> Check | None:
        texts = [self.text(picks)]
        scope = await rolling.scope_for(self._context, self._who, texts)
        return (await rolling.plan_all(texts, scope))[0]

    async def perform(self, picks: Picks) -> Record:
        to: To = next((each for each in _SECRECY if each in picks.get(_TO.key, ())), "everyone")
        return await rolling.roll(self._context, [self.text(picks)], self._who, to)
