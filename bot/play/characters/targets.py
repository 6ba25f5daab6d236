"""Who can be picked as a target in a channel."""

from bot.core.refusal import Refusal
from bot.play import audience
from bot.play.campaign import seating
from bot.play.characters import finding, lookups, rights
from bot.play.context import Context
from bot.sheets.sheet import Sheet
from bot.store import sheets


async def known_here(context: Context) -> list[Sheet]:
    """Headings of those whose names everyone here knows: fighters, the party and NPCs met."""
    caller = context.caller
    found = await sheets.fighting_in(context.reader, caller.channel)
    found += await seating.party(context)
    found += await finding.npcs_met(context)
    return list({each.id: each for each in found}.values())


async def for_user(context: Context, actor: Sheet) -> list[Sheet]:
    """Those, and any hidden NPCs of this channel that the user sees. Likely foes come first."""
    found = {each.id: each for each in await known_here(context)}
    fighters = {
        each.id for each in await sheets.fighting_in(context.reader, context.caller.channel)
    }
    own = await lookups.npcs(context) if context.is_gm else []
    found |= {each.id: each for each in own if each.home in context.homes}
    found[actor.id] = actor
    return sorted(
        found.values(),
        key=lambda it: (it.id == actor.id, it.npc == actor.npc, it.id not in fighters, it.id),
    )


async def ids_at_hand(context: Context, typed: str | None) -> list[int]:
    """The ids for a list of those that the user controls, and of anyone else at this table.

    Naming a hidden NPC that nobody here has met is refused just as a name that does not exist is.
    """
    try:
        ids = await finding.ids_of(context, typed, "change")
    except Refusal as refusal:
        try:
            ids = await finding.ids_of(context, typed, "target")
        except Refusal:
            raise refusal from None
        unseen = await audience.hidden_among(context, ids, public=False)
        if unseen - {each.id for each in await known_here(context)}:
            raise refusal from None
    others = [*filter(context.may_see, await rights.not_controlled(context, ids))] if typed else []
    near = await finding.nearby(context, others)
    for sheet in (each for each in others if each not in near):
        await rights.require_control(context, sheet)
    return ids
