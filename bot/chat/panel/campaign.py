"""The panel's screen for the party, and the way into all else that a campaign shares."""

from bot.chat.commands.campaign import clocks, recap
from bot.chat.commands.campaign.party import party_text
from bot.chat.commands.campaign.post import waiting
from bot.chat.panel import controls
from bot.chat.runtime.messages.controls import Item, Row, button
from bot.chat.runtime.messages.replies import Reply
from bot.core.message import msg
from bot.play.campaign import seating
from bot.play.context import Context
from bot.sheets.character import Character


async def party_screen(context: Context, who: Character, page: int) -> Reply:
    text, cards, page, pages = await party_text(context, page)
    items: list[Item] = [*cards]
    items += [] if context.alone else [controls.to(msg("Stash"), who.id, controls.STASH)]
    # Each of these answers with a message of its own, and leaves the panel as it is.
    items += [button(msg("Recap"), recap.OPEN), button(msg("Clocks"), clocks.LIST)]
    items.append(button(msg("Waiting"), waiting.OPEN, who.id))
    last = [controls.back(who.id)]
    if not who.sheet.npc:
        is_in = any(each.id == who.id for each in await seating.party(context))
        label = msg("Leave the party" if is_in else "Join the party")
        last.append(button(label, controls.MOVE, who.id, not is_in))
    if pages > 1:
        last.append(
            button(msg("More ▶"), controls.SCREEN, who.id, (page + 1) % pages, controls.PARTY)
        )
    return Reply(text, [*items, Row(tuple(last))], private=True)
