"""What a player is told and offered on making a second character, which may be a pet."""

from bot.chat.commands.characters.undo import undo_button
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Row, button
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import for_its_readers
from bot.chat.runtime.registry import Control
from bot.core.message import Message, msg
from bot.play.campaign import joining, seating
from bot.play.campaign.joining import Moved
from bot.play.characters import editing, lookups
from bot.play.context import Context
from bot.render.wording import tr, tr_plural
from bot.sheets.sheet import Sheet

USE = Control[int]("use")
BRING = Control[int]("party_bring")


async def after_making(context: Context, new: Sheet) -> tuple[Message, Row]:
    """Whom the user now plays, and buttons for if they meant it otherwise."""
    playing = await seating.active_heading(context, context.caller.user)
    if playing and playing.id != new.id:
        buttons = (
            button(msg("Play {who}", who=new), USE, new.id),
            button(msg("Add to the party"), BRING, new.id),
        )
        return msg("You still play **{who}** here.", who=playing), Row(buttons)
    owned = await lookups.owned_by(context, context.caller.user)
    others = [each for each in owned if each.id != new.id and each.home in context.homes]
    back = tuple(button(msg("Play {who} instead", who=it), USE, it.id) for it in others[-1:])
    return msg("You now play **{who}** here.", who=new), Row(back)


def playing_reply(who: Sheet) -> Reply:
    return Reply(tr("You now play **{who}** here.", who=who), private=True)


@USE.handler
async def use(interaction: Interaction, sheet: int) -> None:
    found = await editing.use(await context_of(interaction), f"#{sheet}")
    await respond(interaction, playing_reply(found.sheet))


@BRING.handler
async def bring(interaction: Interaction, sheet: int) -> None:
    moved = await joining.move(await context_of(interaction), f"#{sheet}", is_in=True)
    await respond(interaction, moved_reply(moved, is_in=True))


@for_its_readers
def moved_reply(moved: Moved, *, is_in: bool) -> Reply:
    count, who = len(moved.who), moved.who
    if is_in:
        text = tr_plural("{who:and} joins the party.", "{who:and} join the party.", count, who=who)
    else:
        text = tr_plural(
            "{who:and} leaves the party.", "{who:and} leave the party.", count, who=who
        )
    return Reply(text, undo_button(moved.done))
