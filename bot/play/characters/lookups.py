"""Looking characters up: a player's, the NPCs, the deleted."""

from bot.core.names import begins_a_word, name_key
from bot.core.refusal import Refusal
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import claims, journal, sheets
from bot.store.journal import Deed

_MOST_RESTORABLE = 100


async def owned_by(context: Context, user: int) -> list[Sheet]:
    """The headings of a user's player characters."""
    owned = await sheets.owned_by(context.reader, user)
    return [sheet for sheet in owned if not sheet.deleted and not sheet.npc]


async def of_player(context: Context, user: int, name: str, typed: str | None = None) -> Character:
    """A player's character: the one named, or the one that they use here, or their latest."""
    owned = await owned_by(context, user)
    if typed:
        key = name_key(typed.partition(" #")[0])
        owned = [sheet for sheet in owned if name_key(sheet.name) == key] or [
            sheet for sheet in owned if begins_a_word(key, sheet.name)
        ]
    elif (playing := await finding.active(context, user)) and not playing.sheet.npc:
        return playing
    if not owned:
        raise Refusal(
            "{player} has no character called {typed:code} here."
            if typed
            else "{player} has no character here.",
            player=name,
            typed=typed or "",
        )
    return await finding.load(context, owned[-1].id)


async def npcs(context: Context) -> list[Sheet]:
    found = [sheet for sheet in await sheets.npcs(context.reader) if context.may_see(sheet)]
    return sorted(found, key=lambda sheet: (sheet.home not in context.homes, sheet.id))


async def restorable(context: Context, typed: str = "") -> list[Sheet]:
    """Headings of sheets that were taken from the user, then of deleted ones that they control."""
    key, user = name_key(typed), context.caller.user
    taken = await sheets.headings(context.reader, await claims.of(context.reader, user))
    deleted = await sheets.deleted(context.reader, key, user, context.gm_homes(), _MOST_RESTORABLE)
    found = [each for each in taken if begins_a_word(key, each.name)] + deleted
    return list({each.id: each for each in found}.values())


async def log_of(context: Context, character: Character, skip: int, limit: int) -> list[Deed]:
    """A page of a character's journal. An NPC's is for its GM, since it was once hidden."""
    if character.sheet.npc:
        await rights.require_control(context, character.sheet)
    if character.sheet.is_stash and character.sheet.home in context.homes:
        # Those of the channels that have joined are part of its past.
        every = await sheets.owned_by(context.reader, character.sheet.owner)
        deeds: dict[int, Deed] = {}
        for each in sorted(every, key=lambda each: each.id == character.id):
            if each.home in context.homes:
                found = await journal.of_sheet(context.reader, each.id, limit=skip + limit)
                deeds |= {deed.id: deed for deed in found}
        return [deeds[id] for id in sorted(deeds, reverse=True)[skip : skip + limit]]
    return await journal.of_sheet(context.reader, character.id, skip=skip, limit=limit)
