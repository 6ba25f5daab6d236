"""Who can be picked as a target in a channel."""

from bot.play.campaign import seating
from bot.play.characters import finding, lookups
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
