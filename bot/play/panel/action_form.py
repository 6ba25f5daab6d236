"""The form of one of a game's actions, made from its declared options."""

from collections.abc import Container
from functools import partial
from typing import Any

from bot.core.message import Text, declared, msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.tree import Check
from bot.play.characters import finding, targets
from bot.play.context import Context
from bot.play.panel.fields import SWITCH, YES, Field, named, numbers
from bot.play.procedures import actions, scenes
from bot.play.procedures.runner import Played
from bot.rules import actions as declaring
from bot.rules.actions import Action, Numeric, Typing, Who, Words
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.sheets.character import Character
from bot.store import sheets
from bot.store.panels import Picks

SHEET = "#"
"""Opens a pick that is a sheet's id. Any other is a name as it was typed."""
_LONGEST = 200


def is_on_panel(context: Context, action: Action) -> bool:
    """Those that make a character belong to `/start`."""
    makes = any(isinstance(each.kind, Words) and each.kind.new_character for each in action.options)
    return not makes and (context.is_gm or not action.gm_only)


class ActionForm:
    def __init__(self, context: Context, who: Character, action: Action) -> None:
        self._context, self._who, self._action = context, who, action
        self._game = context.games[who.game.key]
        self.id = f"do {action.name}"
        self.name = action.name
        self._people: tuple[Option, ...] = ()
        self.about: Text = declared(action.description)
        whos = [each for each in action.options if isinstance(each.kind, Who)]
        self._actor = next((each.name for each in whos if _is_actor(each)), "")
        hows = (each.kind.sheetless for each in whos if isinstance(each.kind, Who))
        for_others = {how.option for how in hows if how and not how.sheet_first}
        self._options = [
            each for each in action.options if each.name not in {self._actor, *for_others}
        ]

    @property
    def required(self) -> list[str]:
        return [each.name for each in self._options if each.required]

    async def fields(self) -> list[Field]:
        return await self.fields_among([each.name for each in self._options])

    async def fields_among(self, keys: Container[str]) -> list[Field]:
        """The required ones first, and then those with something to pick."""
        options = [each for each in self._options if each.name in keys]
        if not self._people and any(isinstance(each.kind, Who) for each in options):
            self._people = await target_options(self._context, self._who)
        fields = [self._field(each, self._people) for each in options]
        return sorted(fields, key=lambda it: (not it.required, not it.options))

    def _field(self, option: declaring.Option, people: tuple[Option, ...]) -> Field:
        kind, most = option.kind, MOST_OPTIONS if option.several else 1
        field = partial(Field, option.name, declared(kind.description), required=option.required)
        if isinstance(kind, Who):
            everyone = people + named(kind.words)
            return field(everyone, most=most, longest=_LONGEST, is_kept=True, names_characters=True)
        if option.choices:
            labels = tuple(Option(value, label) for value, label in option.choices.items())
            return field(labels, is_kept=option.required)
        if option.type is bool:
            return field(SWITCH)
        if isinstance(kind, Numeric):
            return field(numbers(kind.least, kind.most), longest=12)
        if isinstance(kind, Words) and kind.suggest:
            rule = partial(self._game.rule, self._context.house_rules)
            offered = named(kind.suggest(Typing(self._who, rule)))
            return field(offered, most=most, longest=kind.longest or _LONGEST, is_kept=True)
        return field((), longest=getattr(kind, "longest", 0) or _LONGEST)

    async def _given(self, picks: Picks) -> dict[str, Any]:
        given: dict[str, Any] = {}
        if self._actor:
            given[self._actor] = finding.exact_names([self._who.sheet])
        for option in self._options:
            if picked := picks.get(option.name):
                given[option.name] = await self._value(option, picked)
            elif option.required:
                raise Refusal("Pick {what:code} first.", what=option.name)
        return given

    async def _value(self, option: declaring.Option, picked: tuple[str, ...]) -> Any:
        """What Discord would have sent for the option, checked as Discord checks it."""
        kind, first = option.kind, picked[0]
        if isinstance(kind, Who):
            return ", ".join([await self._name(each) for each in picked])
        if option.type is bool:
            return first == YES
        if option.choices and first not in option.choices:
            raise Refusal("That choice is no longer on offer.")
        if not isinstance(kind, Numeric):
            return ", ".join(picked)
        try:
            number = option.type(make_plain(first))
        except ValueError:
            number = None
        if number is None or not kind.least <= number <= kind.most:
            raise Refusal(
                "{what:code} is a number from {least:,} to {most:,}.",
                what=option.name,
                least=kind.least,
                most=kind.most,
            )
        return number

    async def _name(self, pick: str) -> str:
        """A sheet is only ever named to someone who is offered it."""
        offered = await targets.for_user(self._context, self._who.sheet) if pick[0] == SHEET else []
        found = [each for each in offered if f"{SHEET}{each.id}" == pick]
        return finding.exact_names(found) or pick

    async def check(self, picks: Picks) -> Check | None:
        """The first roll that it would make, if that can be told without a hidden sheet."""
        opening, cast, _ = await actions.opening_of(
            self._context, self._game, self._action, await self._given(picks)
        )
        return await scenes.first_check(self._context, opening, cast)

    async def perform(self, picks: Picks) -> Played:
        return await actions.perform(
            self._context, self._game, self._action, await self._given(picks)
        )


def _is_actor(option: declaring.Option) -> bool:
    kind = option.kind
    is_one = not (option.several or option.required)
    return option.name == "character" and isinstance(kind, Who) and is_one


async def target_options(context: Context, who: Character) -> tuple[Option, ...]:
    """Everyone of the character's game who is at hand.

    A fighter has the tracker's word for its health, and comes last if it is down.
    """
    found = [
        each for each in await targets.for_user(context, who.sheet) if each.game == who.sheet.game
    ]
    fighters = {
        each.id for each in await sheets.fighting_in(context.reader, context.caller.channel)
    }
    ranked = []
    for sheet in found:
        glance = await sheets.glance(context.reader, sheet.id) if sheet.id in fighters else None
        condition = glance.condition if glance else None
        word = (
            msg("yourself") if sheet.id == who.id else declared(condition.word) if condition else ""
        )
        ranked.append(
            (bool(condition and condition.is_down), Option(f"{SHEET}{sheet.id}", sheet.name, word))
        )
    return tuple(option for _, option in sorted(ranked, key=lambda each: each[0]))
