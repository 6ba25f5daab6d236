"""`/deck`. Whatever puts cards back is answered in public, so that the table knows of it."""

from discord import app_commands

from bot.chat.commands.characters.undo import undo_button
from bot.chat.commands.rolls.roll import DRAW_AGAIN, WHO_SEES, deliver, repeat
from bot.chat.commands.tables.table import paged_reply, table_names
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import publicly
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import containing, suggester
from bot.chat.runtime.tapping import one_at_a_time
from bot.core.message import term
from bot.play.context import Context
from bot.play.tables import decks, keeping
from bot.render.text.tables import deck_heading, deck_lines, listed_lines
from bot.render.wording import tr, tr_plural
from bot.rules.tables.decks import Pack
from bot.rules.tables.limits import MAX_COUNT
from bot.store.records import To

group = app_commands.Group(name="deck", description="Decks of cards")
_WHICH = term("Which deck")

DECKS = Control[str, int]("decks")


@suggester
async def deck_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    return containing(typed, [each.name for each in await decks.listed(context)])


@group.command(description="Make or replace a deck: playing cards, tarot, or a table's rows")
@app_commands.describe(
    name="What you will type: initiative",
    kind="52 playing cards (the default), the same with two jokers, or 78 tarot cards",
    table="A table whose rows are the cards",
)
@app_commands.autocomplete(table=table_names(readable=True))
@publicly
async def new(
    interaction: Interaction, name: str, kind: Pack | None = None, table: str | None = None
) -> None:
    kept, cards = await decks.new(await context_of(interaction), name, kind, table)
    text = tr_plural(
        "New deck **{name}**: {count} card. Draw with `/deck draw`.",
        "New deck **{name}**: {count} cards. Draw with `/deck draw`.",
        cards,
        name=kept.name,
    )
    if kept.replaced:
        text += "\n" + tr("-# It replaces the deck that had that name.")
    await respond(interaction, Reply(text, undo_button(kept.done)))


@group.command(description="Draw cards, which stay out until the deck is shuffled")
@app_commands.describe(name=_WHICH, count="How many cards", to=WHO_SEES)
@app_commands.autocomplete(name=deck_names)
async def draw(
    interaction: Interaction,
    name: str,
    count: app_commands.Range[int, 1, MAX_COUNT] = 1,
    to: To = "everyone",
) -> None:
    context = await context_of(interaction)
    await deliver(interaction, context, await decks.draw(context, name, count, to))


@DRAW_AGAIN.handler
@one_at_a_time
async def draw_again(interaction: Interaction, id: int) -> None:
    await repeat(interaction, id, decks.again)


@group.command(description="Put every card back into a deck")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=deck_names)
@publicly
async def shuffle(interaction: Interaction, name: str) -> None:
    deck = await decks.shuffle(await context_of(interaction), name)
    text = tr_plural(
        "Shuffled **{name}**. It has its {count} card again.",
        "Shuffled **{name}**. It has all {count} cards again.",
        len(deck.cards),
        name=deck.name,
    )
    await respond(interaction, Reply(text))


async def _page(context: Context, name: str, page: int) -> Reply:
    """A page of a deck's drawn cards, or with no name of the list of decks."""
    if name:
        deck = await decks.view(context, name)
        return paged_reply(deck_heading(deck), deck_lines(deck), page, DECKS, deck.name)
    found = await decks.listed(context)
    head = tr("**Decks**" if found else "No decks yet. Make one with `/deck new`.")
    return paged_reply(head, listed_lines(found), page, DECKS, "")


@group.command(description="How many cards are left, and those drawn that you may see")
@app_commands.describe(name="Which deck; left out, the decks are listed")
@app_commands.autocomplete(name=deck_names)
async def show(interaction: Interaction, name: str = "") -> None:
    await respond(interaction, await _page(await context_of(interaction), name, 0))


@DECKS.handler
async def turn_page(interaction: Interaction, name: str, page: int) -> None:
    await update(interaction, await _page(await context_of(interaction), name, page))


@group.command(description="Remove a deck")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=deck_names)
@publicly
async def remove(interaction: Interaction, name: str) -> None:
    kept = await keeping.remove_deck(await context_of(interaction), name)
    text = tr("Removed the deck **{name}**.", name=kept.name)
    await respond(interaction, Reply(text, undo_button(kept.done)))
