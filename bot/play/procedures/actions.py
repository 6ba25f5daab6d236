"""The one way into every game's actions: it finds whom the options name, and runs it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from bot.core.markup import tidy_name
from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.creation import filling
from bot.play.fights import fighting
from bot.play.procedures import runner, stored
from bot.play.procedures.runner import Played
from bot.play.rolls.effort import Together
from bot.rules import sheetless
from bot.rules.actions import Action, Around, AsTyped, Given, Option, Sheetless, Typing, Who, Words
from bot.rules.game import Game
from bot.rules.procedures.opening import Members, Opening
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import sheets
from bot.store.plays import Again


async def perform(context: Context, game: Game, action: Action, chosen: Given) -> Played:
    """`chosen` has the options that the user gave, by name."""
    opening, cast, again = await opening_of(context, game, action, chosen)
    return await runner.start(context, opening, cast, again=again)


async def opening_of(
    context: Context, game: Game, action: Action, chosen: Given
) -> tuple[Opening, list[Character], Again]:
    """The action's first step, its cast, and how to do it once more. Nothing is changed."""
    if action.gm_only:
        context.require_gm(msg("{command:code}", command=f"/{game.key} {action.name}"))
    given = {each.name: _tidied(each, chosen.get(each.name)) for each in action.options}
    casting = _Casting(context, game, given)
    arguments, members = dict(given), {}
    for option in sorted(action.options, key=lambda each: each.name != "character"):
        if isinstance(option.kind, Who):
            members[option.name] = casting.add(await casting.meant(option), option.several)
        elif isinstance(option.kind, Words) and option.kind.new_character:
            await filling.require_room(context, Sheet(given[option.name], game.key))
    for name, wanted in action.supplied.items():
        if isinstance(wanted, AsTyped):
            arguments[name] = given[wanted.option]
        elif isinstance(wanted, Around):
            members[name] = casting.add(await casting.around(wanted), several=True)
        else:
            fighters = await sheets.fighting_in(context.reader, context.caller.channel)
            arguments[name] = [each.id for each in fighters]
    rolls = (each for each in action.options if isinstance(each.kind, Words) and each.kind.is_roll)
    dictated = tuple(filter(None, (given[each.name] for each in rolls)))
    opening = Opening(game.key, action.name, arguments, members, dictated)
    with_sheets = {
        name: each.ids
        for name, each in members.items()
        if name in given and min(each.ids, default=0) > 0
    }
    typed = {
        name: value
        for name, value in chosen.items()
        if value is not None and name not in with_sheets
    }
    again = Again(game.key, action.name, typed, with_sheets)
    return opening, [*casting.cast.values()], again


async def repeat(context: Context, id: int) -> Played:
    """Do again the action that began a procedure, with the same characters and options."""
    play = await stored.load(context, id)
    if play.again is None or play.starter != context.caller.user:
        raise Refusal("Only whoever did that can do it again. Open your own panel with `/play`.")
    given, game = dict(play.again.given), context.games[play.again.game]
    for option, ids in play.again.sheets.items():
        given[option] = finding.exact_names(
            [(await finding.load(context, id, "target")).sheet for id in ids]
        )
    return await perform(context, game, game.action(play.again.action), given)


def _tidied(option: Option, value: Any) -> Any:
    if value is None:
        return option.default
    return tidy_name(value) if isinstance(value, str) and not option.choices else value


class _Casting:
    """Finds the characters of one action. The first one found is whoever acts."""

    def __init__(self, context: Context, game: Game, given: Given) -> None:
        self._context = context
        self._game = game
        self._given = given
        self.cast: dict[int, Character] = {}

    def add(self, found: list[Character], several: bool) -> Members:
        self.cast |= {each.id: each for each in found}
        return Members(tuple(each.id for each in found), several)

    async def meant(self, option: Option) -> list[Character]:
        who, typed = option.kind, self._given[option.name]
        assert isinstance(who, Who)
        if typed and name_key(typed) in map(name_key, who.words):
            return []
        how = who.sheetless
        if how and how.option and self._given[how.option] not in (None, ""):
            return await self._from_option(option, who, how)
        if how and not how.option and sheetless.is_number(typed):
            return [self._stand_in(how, "", typed)]
        try:
            return await self._with_sheets(option, who)
        except Refusal as refusal:
            if how and not how.option and sheetless.are_values(self._game, typed):
                return [self._stand_in(how, "", typed)]
            raise refusal.plus(self._hint(option, how) if how else None) from None

    async def _from_option(self, option: Option, who: Who, how: Sheetless) -> list[Character]:
        typed, found = self._given[option.name], []
        if typed and (how.sheet_first or not self.cast):
            with suppress(Refusal):
                found = await self._with_sheets(option, who)
        if found and not how.sheet_first:
            raise Refusal(
                "{numbers:code} is for someone without a sheet, so leave out {option:code}.",
                numbers=how.option,
                option=option.name,
            )
        return found or [self._stand_in(how, typed, str(self._given[how.option]))]

    def _number_is(self, how: Sheetless) -> list[str]:
        names = how.number_is(self._given) if callable(how.number_is) else how.number_is
        actor = next(iter(self.cast.values()), None)
        # The other side of an opposed roll is given the actor's skill, perhaps by a short name.
        found = [actor.vocabulary.meant(name, True) if actor else [] for name in names]
        return [alike[0] if len(alike) == 1 and not self._game.rules.rule_for(name) else name
                for name, alike in zip(names, found, strict=True)]  # fmt: skip

    def _stand_in(self, how: Sheetless, name: str, values: str) -> Character:
        name = name or how.called or self._context.caller.name
        place = 1 + sum(id < 0 for id in self.cast)
        return sheetless.stand_in(self._game, name, values, self._number_is(how), place)

    def _hint(self, option: Option, how: Sheetless) -> Message | None:
        typed = self._given[option.name]
        if how.option and typed and self.cast and not how.sheet_first:
            return msg("For someone without a sheet, add {option:code}.", option=how.option)
        if typed:
            return None
        if how.option:
            return msg("Or give your numbers in {option:code}.", option=how.option)
        example = f"{self._number_is(how)[0]} 6"
        return msg(
            "Or give numbers as the {option:code}: {example:code}.",
            option=option.name,
            example=example,
        )

    async def _with_sheets(self, option: Option, who: Who) -> list[Character]:
        context, typed = self._context, self._given[option.name]
        if who.left_out == "party" and (
            name_key(typed) == seating.PARTY or (context.is_gm and not typed)
        ):
            party = [
                each.id for each in await seating.party(context) if each.game == self._game.key
            ]
            if not party:
                raise Refusal(
                    "Nobody is playing a {game} character here. Name one in {option:code}.",
                    game=self._game.title,
                    option=option.name,
                )
            return await finding.load_all(context, party)
        if not typed and who.left_out in ("actor", "none"):
            return [*self.cast.values()][: who.left_out == "actor"]
        if (
            not (typed or self.cast)
            and option.name == "character"
            and (npc := await self._npc_in_turn())
        ):
            return [npc]
        if not typed and who.left_out == "anyone":
            own = await finding.active(context)
            if own is None or own.game is not self._game:
                return [self._stand_in(Sheetless(), "", "")]
        if option.several:
            return await finding.find_several(context, typed, who.need, self._game)
        return [await finding.find(context, typed, who.need, self._game)]

    async def _npc_in_turn(self) -> Character | None:
        """For a GM, the NPC of this game whose turn it is."""
        context = self._context
        turn = await fighting.whose_turn(context) if context.is_gm else None
        if (
            turn
            and turn.npc
            and turn.game == self._game.key
            and await rights.controls(context, turn)
        ):
            return await finding.load(context, turn.id)
        return None

    async def around(self, wanted: Around) -> list[Character]:
        context = self._context
        if not wanted.when(self._given):
            return []
        npcs = [each for each in await sheets.npcs(context.reader) if each.home in context.homes]
        found, together = [], Together()
        for sheet in await seating.party(context) + npcs:
            if sheet.game == self._game.key:
                character = await finding.load(context, sheet.id, "target")
                found += [together.add(character)] if wanted.which(character, self._given) else []
        return found


async def suggested(
    context: Context, game: Game, words: Words, chosen: Mapping[str, Any]
) -> Iterable[str]:
    """What an option may be, given the options that have been filled in so far."""
    who = game.character(Sheet(game.title, game.key, id=-1))
    with suppress(Refusal):
        who, *_ = await finding.find_several(context, chosen.get(words.of), "see", game)
    rule = partial(game.rule, context.house_rules)
    return words.suggest(Typing(who, rule)) if words.suggest else ()
