"""Autocomplete. Discord shows no errors here, so a failure is an empty list."""

import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from discord import app_commands

from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import LABEL_MARK
from bot.core.markup import shorten
from bot.core.message import Text, key_text
from bot.core.names import begins_a_word, name_key
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.campaign.goods import stash
from bot.play.characters import finding, rights, targets
from bot.play.context import Context
from bot.render.wording import plain
from bot.rules.actions import Need
from bot.rules.game import Game
from bot.sheets.character import Character

log = logging.getLogger(__name__)
MOST = 25
LONGEST = 100
Suggestion = str | tuple[str, str]
"""A value, or a label and its value. Clients may send either, so make the pair with `explained`."""
Suggest = Callable[[Context, Interaction, str], Awaitable[Iterable[Suggestion]]]
Autocomplete = Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


def suggester(suggest: Suggest) -> Autocomplete:
    async def autocomplete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        try:
            found = await suggest(await context_of(interaction), interaction, typed)
        except Refusal:
            return []
        except Exception:
            log.exception("An autocomplete failed")
            return []
        labels = {each if isinstance(each, str) else each[1]: each for each in reversed([*found])}
        pairs = [(each, each) if isinstance(each, str) else each for each in labels.values()]
        return [
            app_commands.Choice(name=shorten(label, LONGEST), value=value)
            for label, value in reversed(pairs)
            if label.strip() and 0 < len(value) <= LONGEST
        ][:MOST]

    return autocomplete


def explained(value: str, meaning: Text) -> Suggestion:
    """A value shown with its meaning. A command that is sent this label gets the value."""
    return f"{value}{LABEL_MARK}{plain(meaning)}", value


def containing(typed: str, names: Iterable[str]) -> list[str]:
    """Those with a word that starts as typed; the ones that begin with it come first."""
    key = name_key(typed)
    found = [name for name in names if begins_a_word(key, name)]
    return sorted(found, key=lambda name: not name_key(name).startswith(key))


def continuing(typed: str, names: Iterable[str]) -> list[str]:
    """`containing`, for the last item of a list with commas."""
    done, comma, last = typed.rpartition(",")
    return [f"{done}, {name}" if comma else name for name in containing(last, names)]


def game_names(
    fits: Callable[[Game], bool] = lambda game: True, words: Iterable[str] = ()
) -> Autocomplete:
    """The channel's game comes first, then the server's own."""

    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
        games = sorted(context.games, key=lambda game: (game is not context.game, game.is_ours))
        named = {f"{game.key} {game.title}": game for game in games if fits(game)}
        found = (named[name] for name in containing(typed, named))
        offered = [explained(game.key, key_text(game.title)) for game in found]
        return [*offered[: MOST - len([*words])], *containing(typed, words)]

    return suggester(suggest)


def character_names(
    need: Need,
    game: Game | None = None,
    *,
    several: bool = False,
    words: Iterable[str] = (),
    at_hand: bool = False,
    more: Callable[[Context], Awaitable[list[str]]] | None = None,
) -> Autocomplete:
    """`at_hand` adds those at this table whom the user does not control. `more` words come last."""

    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[str]:
        done, comma, last = typed.rpartition(",") if several else ("", "", typed)
        found = await finding.matching(context, last, need)
        known = await targets.known_here(context) if at_hand else []
        others = {each.id: each for each in known if begins_a_word(name_key(last), each.name)}
        found = list((others | {each.id: each for each in found}).values())
        offered = containing(typed, words)
        extra = containing(typed, await more(context)) if more else []
        if several and containing(last, [seating.PARTY]) and await seating.party(context):
            offered.append(f"{done}, {seating.PARTY}" if comma else seating.PARTY)
        for sheet, label in zip(found, finding.labels(found), strict=True):
            of_game = game is None or sheet.game == game.key
            if of_game and (
                need != "change" or sheet.id in others or await rights.controls(context, sheet)
            ):
                offered.append(f"{done}, {label}" if comma else label)
                if len(offered) >= MOST - len(extra):
                    break
        offered += extra
        # A tap on the first suggestion must not turn `Goblin`, meaning all of them, into one.
        return [typed.strip(), *offered] if several and last.strip() else offered

    return suggester(suggest)


async def named_sheet(
    context: Context, interaction: Interaction, option: str = "character"
) -> Character:
    """The sheet that another option of the command names, or the user's own."""
    named = getattr(interaction.namespace, option, None)
    if await stash.is_meant(context, named, if_any=True):
        return await stash.find(context, named, "see")
    return (await finding.find_several(context, named, "see"))[0]


def from_sheet(
    names: Callable[[Character], Iterable[str]], option: str = "character"
) -> Autocomplete:
    """Names on the sheet that another option of the command names, or on the user's own."""

    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[str]:
        return containing(typed, names(await named_sheet(context, interaction, option)))

    return suggester(suggest)


def entry_names(kind: str, option: str = "character") -> Autocomplete:
    return from_sheet(lambda character: [entry.name for entry in character.sheet.all(kind)], option)
