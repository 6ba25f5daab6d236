"""A sheet's own upkeep: making it, setting its values, choosing it, handing it on."""

import re

from bot.dice.names import did_you_mean, name_key
from bot.games.game import Game
from bot.games.registry import game_of
from bot.markup import code, escape, tidy_name
from bot.play import characters, ledger, lookups
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.changes import Change, Relabel, Remove, apply
from bot.sheets.character import Character
from bot.sheets.sheet import TRACK, VALUE, Sheet
from bot.sheets.values import assign
from bot.store import sheets


def drafted(game: Game, name: str, values: str, *, npc: bool = False) -> tuple[Sheet, list[str]]:
    """A sheet that is not stored yet, and what to warn its maker of."""
    blank = game.character(Sheet(tidy_name(name), game.key, npc=npc))
    assignment = assign(blank, values)
    character, _ = apply(blank, assignment.changes)
    return character.sheet, _warnings(character, assignment.warnings)


def _warnings(character: Character, from_values: tuple[str, ...]) -> list[str]:
    return [*from_values, *([] if character.sheet.npc else game_of(character).warnings(character))]


async def new(table: Table, game: Game, name: str, values: str) -> tuple[Character, list[str]]:
    sheet, warnings = drafted(game, name, values)
    done = await ledger.create(table, "New character", [sheet])
    return done.changed[0][0], warnings


async def set_values(table: Table, character: Character, values: str) -> tuple[Done, list[str]]:
    warnings: tuple[str, ...] = ()

    def propose(current: Character) -> tuple[Change, ...]:
        nonlocal warnings
        assignment = assign(current, values)
        if not assignment.changes:
            raise Refusal("Give names and values, as in `STR 3, First Aid 4`.")
        warnings = assignment.warnings
        return assignment.changes

    done = await ledger.change(table, "Set", [character.id], propose)
    return done, _warnings(done.changed[0][0], warnings)


async def use(table: Table, name: str) -> Character:
    character = await characters.find(table, name, "see")
    if character.sheet.owner != table.seat.user:
        raise Refusal("You can only play a character of your own. Its owner can `/sheet give` it.")
    async with table.transaction() as inside:
        await sheets.play(inside.writer, table.seat.channel, table.seat.user, character.id)
    return character


async def unset(table: Table, character: Character, names: str) -> Done:
    """A value goes back to the game's own; a counter goes, with its maximum."""

    def propose(current: Character) -> list[Change]:
        whole = current.vocabulary.exact(names)
        changes: list[Change] = []
        for typed in [names] if whole else filter(str.strip, re.split("[,;]", names)):
            name = current.proper(typed.strip())
            kinds = [VALUE] if name_key(name) in current.rules.track_rules else [VALUE, TRACK]
            found = [Remove(current.id, k, name) for k in kinds if current.sheet.entry(k, name)]
            if not found:
                raise Refusal(f"{code(name)} is not set on {escape(current.name)}.")
            changes += found
        return changes

    return await ledger.change(table, "Unset", [character.id], propose)


async def rename(table: Table, character: Character, name: str) -> Done:
    return await ledger.commit(table, "Rename", [Relabel(character.id, "name", tidy_name(name))])


async def give(table: Table, character: Character, user: int) -> Done:
    if table.alone:
        raise Refusal("Characters can only be handed over inside a server.")
    return await ledger.commit(table, "Give", [Relabel(character.id, "owner", user)])


async def delete(table: Table, character: Character) -> Done:
    return await ledger.commit(table, "Delete", [Relabel(character.id, "deleted", True)])


async def restore(table: Table, typed: str | None) -> Done:
    """With no name, the user's newest."""
    deleted = await lookups.deleted(table)
    for sheet in deleted:
        names = map(name_key, (sheet.name, f"{sheet.name} #{sheet.id}"))
        if name_key(typed) in names if typed else sheet.owner == table.seat.user:
            return await ledger.restore(table, sheet.id)
    called = f" called {code(typed)}" if typed else ""
    hint = did_you_mean(sheet.name for sheet in deleted)
    raise Refusal(f"You have no deleted character{called} here.{hint}")
