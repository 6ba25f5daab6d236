"""Who plays which character here, and who is in the party."""

from contextlib import suppress

from bot.core.names import name_key
from bot.play.context import Context, Transaction
from bot.sheets.sheet import Sheet
from bot.store import sheets
from bot.store.campaign import party as stored_party
from bot.store.engine.failures import Unavailable

PARTY = "party"
"""The name for all of it."""


async def active_heading(context: Context, user: int) -> Sheet | None:
    """A player's last choice here, or else theirs in the party, or else their latest character."""
    reader = context.reader
    owned = await sheets.owned_by(reader, user)
    if not owned:
        return None
    for seat in context.seats:
        if chosen := (await sheets.playing_in(reader, seat)).get(user):
            for sheet in owned:
                if sheet.id == chosen.sheet and not sheet.deleted:
                    if chosen.chosen:
                        return sheet
                    return await _member_among(context, [sheet, *owned]) or sheet
    if member := await _member_among(context, owned):
        return member
    game = context.game
    for sheet in reversed(owned):
        if not sheet.deleted and not sheet.npc and (game is None or sheet.game == game.key):
            if user == context.caller.user:
                await _keep_playing(context, sheet)
            return sheet
    return None


async def _member_among(context: Context, found: list[Sheet]) -> Sheet | None:
    """The first that was put in the party."""
    marks = await stored_party.marks(context.reader, context.campaign)
    return next((each for each in found if marks.get(each.id) and not each.deleted), None)


async def _keep_playing(context: Context, sheet: Sheet) -> None:
    """Remember a guessed character, so that making one elsewhere does not switch it here."""
    caller, seat = context.caller, context.campaign

    async def remember() -> None:
        with suppress(Unavailable):
            async with context.services.database.write(caller.guild) as writer:
                if (await sheets.playing_in(writer, seat)).get(caller.user) == stale:
                    await sheets.play(writer, seat, caller.user, sheet.id, chosen=False)

    if not isinstance(context, Transaction):
        stale = (await sheets.playing_in(context.reader, seat)).get(caller.user)
        context.services.database.later(remember())


async def in_use(context: Context, *, with_caller: bool = True) -> list[Sheet]:
    """Headings of the player characters that people are using here."""
    users = {context.caller.user} if with_caller else set()
    for seat in context.seats:
        users.update(await sheets.playing_in(context.reader, seat))
    playing = [await active_heading(context, user) for user in users]
    return [each for each in playing if each and not each.npc]


async def party(context: Context, *, with_caller: bool = True) -> list[Sheet]:
    """Headings of those who were put in. A lone channel adds those in use that have not left."""
    marks = await stored_party.marks(context.reader, context.campaign)
    found = await sheets.at_least_headings(context.reader, filter(marks.get, marks))
    if not context.in_named_campaign:
        playing = await in_use(context, with_caller=with_caller)
        found |= {each.id: each for each in playing if each.id not in marks}
    members = [each for each in found.values() if not each.deleted]
    return sorted(members, key=lambda each: (name_key(each.name), each.id))


async def choose(context: Transaction, sheet: Sheet) -> None:
    """The user plays it from now on. In a named campaign, their first one joins the party."""
    user = context.caller.user
    await sheets.play(context.writer, context.seats[0], user, sheet.id)
    if context.in_named_campaign and not sheet.npc and not await has_member(context):
        has_left = sheet.id in await stored_party.marks(context.reader, context.campaign)
        await stored_party.mark(context.writer, context.campaign, sheet.id, not has_left)


async def has_member(context: Context) -> bool:
    """Whether one of the user's characters was put in the party, so that a new one is a second."""
    owned = await sheets.owned_by(context.reader, context.caller.user)
    return await _member_among(context, owned) is not None
