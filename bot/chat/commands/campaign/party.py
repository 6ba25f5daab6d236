"""`/party`."""

from discord import app_commands

from bot.chat.commands.campaign.choosing import moved_reply
from bot.chat.commands.characters.lookups import LISTED, opener
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, Row, button, page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply, is_public
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign import joining, seating
from bot.play.characters import finding
from bot.play.context import Context
from bot.render.text.cards import status_line
from bot.render.wording import tr

PAGE = Control[int]("party")
MOVE = Control[bool]("party_move")
_ROOM = 1_700


async def party_text(context: Context, page: int) -> tuple[str, list[Item], int, int]:
    """A page of the party: its lines, a menu of their cards, its number, and how many there are."""
    found, page, pages = page_of(await seating.party(context), page, LISTED)
    lines = [
        status_line(await finding.load(context, each.id), _ROOM // len(found)) for each in found
    ]
    nobody = tr("Nobody is in the party yet. Make a character with `/sheet new`, or tap **Join**.")
    return "\n".join(lines) or nobody, opener(context, found), page, pages


async def _party(context: Context, page: int) -> Reply:
    text, cards, page, pages = await party_text(context, page)
    moves = Row((button(msg("Join"), MOVE, True), button(msg("Leave"), MOVE, False)))
    return Reply(text, [*cards, *page_buttons(page, pages, PAGE), moves], private=not pages)


@app_commands.command(description="The party, and how they are")
@app_commands.describe(
    join="Characters or @players to put in: your own, or for a GM anyone",
    leave="Characters or @players to take out",
)
@app_commands.autocomplete(
    join=character_names("see", several=True), leave=character_names("see", several=True)
)
async def party(
    interaction: Interaction, join: str | None = None, leave: str | None = None
) -> None:
    context = await context_of(interaction)
    if join and leave:
        raise Refusal("Give `join` or `leave`, one at a time.")
    if names := join or leave:
        moved = await joining.move(context, names, is_in=bool(join))
        await respond(interaction, moved_reply(moved, is_in=bool(join)))
    else:
        with speaking_to(private=not await seating.party(context)):
            await respond(interaction, await _party(context, 0))


async def _redraw(interaction: Interaction, context: Context, page: int) -> None:
    with speaking_to(private=not is_public(interaction)):
        await update(interaction, await _party(context, page))


@PAGE.handler
async def party_page(interaction: Interaction, page: int) -> None:
    await _redraw(interaction, await context_of(interaction), page)


@MOVE.handler
async def move_own(interaction: Interaction, is_in: bool) -> None:
    context = await context_of(interaction)
    moved = await joining.move(context, None, is_in=is_in)
    await _redraw(interaction, context, 0)
    await respond(interaction, moved_reply(moved, is_in=is_in))
