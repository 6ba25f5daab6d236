"""A sheet's own upkeep: making it, setting its values, choosing it, handing it on."""

import re
from functools import partial

from bot import workload
from bot.dice.names import did_you_mean, may_mean, name_key, strict_key
from bot.games.game import Game
from bot.games.orders import Changes, SetValues, is_heavy
from bot.games.registry import game_of
from bot.markup import code, escape, tidy_name
from bot.play import characters, ledger, lookups
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.applying import apply
from bot.sheets.changes import Change, Relabel
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.sheets.values import assign, unsetting
from bot.store import claims, sheets


def drafted(game: Game, name: str, values: str, *, npc: bool = False) -> tuple[Sheet, list[str]]:
    """A sheet that is not stored yet, and what to warn its maker of."""
    blank = game.character(Sheet(tidy_name(name), game.key, npc=npc))
    assignment = assign(blank, values)
    character, _ = apply(blank, assignment.changes)
    return character.sheet, _warnings(character, assignment.warnings)


async def draft(
    game: Game, name: str, values: str, *, npc: bool = False
) -> tuple[Sheet, list[str]]:
    """`drafted`, off the event loop if there are many values."""
    job = partial(drafted, game, name, values, npc=npc)
    return await workload.off_loop(job, when=is_heavy(SetValues(values)))


def _warnings(character: Character, from_values: tuple[str, ...]) -> list[str]:
    return [*from_values, *([] if character.sheet.npc else game_of(character).warnings(character))]


async def new(table: Table, game: Game, name: str, values: str) -> tuple[Character, list[str]]:
    sheet, warnings = await draft(game, name, values)
    done = await ledger.create(table, "New character", [sheet])
    return await characters.load(table, done.changed[0][0].id), warnings


async def set_values(table: Table, character: Character, values: str) -> tuple[Done, list[str]]:
    order = SetValues(values)
    heavy = character.is_heavy or is_heavy(order)
    assignment = await workload.off_loop(partial(assign, character, values), when=heavy)
    if not assignment.changes:
        raise Refusal("Give names and values, as in `STR 3, First Aid 4`.")
    done = await ledger.change(table, "Set", [character.id], lambda _: order)
    return done, _warnings(done.changed[0][0], assignment.warnings)


async def use(table: Table, name: str) -> Character:
    character = await characters.find(table, name, "see")
    if character.sheet.owner != table.seat.user:
        raise Refusal("You can only play a character of your own. Its owner can `/sheet give` it.")
    async with table.transaction() as inside:
        await sheets.play(inside.writer, table.seat.channel, table.seat.user, character.id)
    return character


async def unset(table: Table, character: Character, names: str) -> Done:
    def propose(current: Character) -> Changes:
        whole = current.vocabulary.exact(names)
        changes: list[Change] = []
        for typed in [names] if whole else filter(str.strip, re.split("[,;]", names)):
            name = current.proper(typed.strip())
            found = unsetting(current, name)
            if not (current.vocabulary.same(typed) or may_mean(typed, name)):
                name, found = typed.strip(), []
            if not found:
                raise Refusal(f"{code(name)} is not set on {escape(current.name)}.")
            changes += found
        return Changes(tuple(changes))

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
    """With no name, one that was taken from the user, or else their newest."""
    name, id = characters.split_number(typed or "")
    if id:
        found = [s for s in await sheets.headings(table.reader, [id]) if table.may_see(s)]
        if found and name_key(name) in ("", name_key(found[0].name)):
            return await ledger.restore(table, id)
    taken = await claims.of(table.reader, table.seat.user)
    found = await lookups.restorable(table, name)
    for sheet in sorted(found, key=lambda each: strict_key(each.name) != strict_key(name)):
        is_own = sheet.owner == table.seat.user or sheet.id in taken
        if name_key(name) == name_key(sheet.name) if typed else is_own:
            return await ledger.restore(table, sheet.id)
    hint = did_you_mean(sheet.name for sheet in await lookups.restorable(table))
    if typed:
        raise Refusal(f"You have no deleted character called {code(typed)} here.{hint}")
    raise Refusal(f"You have no deleted character here.{hint}")
