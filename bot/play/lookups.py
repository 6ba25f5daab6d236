"""Looking characters up: a player's, a channel's, the NPCs, the deleted."""

from bot.dice.names import begins_a_word, name_key
from bot.markup import code, escape
from bot.play import characters
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import claims, journal, sheets
from bot.store.journal import Deed

_MOST_RESTORABLE = 100


async def owned_by(table: Table, user: int) -> list[Sheet]:
    """Player characters, as headings."""
    owned = await sheets.owned_by(table.reader, user)
    return [sheet for sheet in owned if not sheet.deleted and not sheet.npc]


async def of_player(table: Table, user: int, name: str, typed: str | None = None) -> Character:
    """The one named, or else the one that they use here, or else their latest."""
    owned = await owned_by(table, user)
    if typed:
        key = name_key(typed.partition(" #")[0])
        owned = [sheet for sheet in owned if name_key(sheet.name) == key] or [
            sheet for sheet in owned if begins_a_word(key, sheet.name)
        ]
    elif (playing := await characters.active(table, user)) and not playing.sheet.npc:
        return playing
    if not owned:
        which = f" called {code(typed)}" if typed else ""
        raise Refusal(f"{escape(name)} has no character{which} here.")
    return await characters.load(table, owned[-1].id)


async def party(table: Table) -> list[Sheet]:
    """Headings of the player characters that are in use in this channel."""
    users = {table.seat.user}
    for channel in (table.seat.parent, table.seat.channel):
        users.update(await sheets.playing_in(table.reader, channel))
    playing = [await characters.active_heading(table, user) for user in users]
    found = [each for each in playing if each and not each.npc]
    return sorted(found, key=lambda each: name_key(each.name))


async def npcs(table: Table) -> list[Sheet]:
    found = [sheet for sheet in await sheets.npcs(table.reader) if table.may_see(sheet)]
    return sorted(found, key=lambda sheet: (sheet.home != table.seat.parent, sheet.id))


async def restorable(table: Table, typed: str = "") -> list[Sheet]:
    """Headings of sheets that were taken from the user, then of deleted ones that they control."""
    key, user = name_key(typed), table.seat.user
    taken = await sheets.headings(table.reader, await claims.of(table.reader, user))
    deleted = await sheets.deleted(table.reader, key, user, table.gm_homes(), _MOST_RESTORABLE)
    found = [each for each in taken if begins_a_word(key, each.name)] + deleted
    return list({each.id: each for each in found}.values())


async def log_of(table: Table, character: Character, skip: int, limit: int) -> list[Deed]:
    """An NPC's past stays its GM's, since it was made while the NPC was hidden."""
    if character.sheet.npc:
        await characters.require_control(table, character.sheet)
    return await journal.of_sheet(table.reader, character.id, skip=skip, limit=limit)
