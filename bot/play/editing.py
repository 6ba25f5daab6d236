"""A sheet's own upkeep: making it, setting its values, choosing it, handing it on."""

from bot.games.game import Game
from bot.games.registry import game_of
from bot.markup import one_line
from bot.play import characters, ledger
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.changes import Change, apply
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.sheets.values import assign
from bot.store import sheets


def drafted(game: Game, name: str, values: str, *, npc: bool = False) -> tuple[Sheet, list[str]]:
    """A sheet that is not stored yet, and what to warn its maker of."""
    blank = game.character(Sheet(" ".join(one_line(name).split()), game.key, npc=npc))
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
