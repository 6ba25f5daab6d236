"""Who may change a character, and read what is private on its sheet."""

from collections.abc import Sequence

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.context import Context
from bot.sheets.sheet import Sheet
from bot.store import sheets


async def controls(context: Context, sheet: Sheet) -> bool:
    """Whether the user owns it, or is GM where it was made or where its owner chose it.

    A stash is for all of its party.
    """
    if sheet.owner == context.caller.user or context.is_gm_of(sheet.home):
        return True
    if sheet.is_stash:
        party = await seating.party(context) if sheet.home in context.homes else []
        return any(each.owner == context.caller.user for each in party)
    return context.is_gm and not sheet.npc and await _is_chosen_here(context, sheet)


async def not_controlled(context: Context, ids: Sequence[int]) -> list[Sheet]:
    """The headings of those that the user does not control. Their own take no read."""
    own = {each.id for each in await sheets.owned_by(context.reader, context.caller.user)}
    found = await sheets.at_least_headings(context.reader, (id for id in ids if id not in own))
    return [found[id] for id in ids if id in found and not await controls(context, found[id])]


async def _is_chosen_here(context: Context, sheet: Sheet) -> bool:
    for seat in context.seats:
        if playing := (await sheets.playing_in(context.reader, seat)).get(sheet.owner):
            return playing.chosen and playing.sheet == sheet.id
    return False


async def require_control(context: Context, sheet: Sheet) -> None:
    """Refuse a user who does not control the sheet, without naming one that is hidden from them."""
    if await controls(context, sheet):
        return
    if sheet.is_stash:
        raise Refusal("The stash is for the party and its GM. Join the party with `/party`.")
    hint = None if context.gms else msg("No GM is named here yet: see `/setup gm`.")
    if context.is_gm and not sheet.npc:
        hint = msg("You become its GM when its player picks it here with `/sheet use`.")
    if context.may_see(sheet):
        raise Refusal("Only the owner of {who} or their GM can do that.", who=sheet).plus(hint)
    raise Refusal("Only the owner of that character or their GM can do that.").plus(hint)


def veiled(context: Context, sheet: Sheet, refusal: Refusal) -> Refusal:
    """The refusal itself, or for a user who may not see the sheet one that tells nothing of it."""
    if context.may_see(sheet):
        return refusal
    return Refusal("That needs the GM, who can see {who}'s sheet.", who=sheet)
