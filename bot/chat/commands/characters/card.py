"""A character's card, with its pages and the menu that rolls from it."""

import discord

from bot.chat.commands.rolls.roll import deliver
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.boxes import Box
from bot.chat.runtime.messages.controls import Item, button, menu, page_buttons
from bot.chat.runtime.messages.replies import Reply, chosen, is_public
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.core import workload
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign.goods import stash
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.render.text.cards import card_blocks, card_pages
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.sheets.listing import rollable
from bot.sheets.sheet import PORTRAIT

COLOUR = discord.Colour(0xC9A26B)
_MENUS = 3
_A_MENU = 25
_LIGHT_BYTES = 50_000
EDIT = Control[int, str]("edit")
CARD = Control[int, int]("card")
POST = Control[int]("post")
CARDROLL = Control[int, int, int]("cardroll")


async def card(
    context: Context, character: Character, page: int = 0, *, public: bool = False
) -> Reply:
    """One page of a card. The caller must have checked that the audience may see it."""
    with speaking_to(private=not public):
        return await _card(context, character, page, public)


async def _card(context: Context, character: Character, page: int, public: bool) -> Reply:
    sheet = character.sheet
    controls = not sheet.is_stash and await rights.controls(context, sheet)
    pages, offered = await workload.off_loop(
        lambda: (
            card_pages(character, private_notes=controls and not public),
            rollable(character) if controls or (public and not sheet.is_stash) else [],
        ),
        when=character.is_heavy or character.stored_bytes > _LIGHT_BYTES,
    )
    menus = [offered[at : at + _A_MENU] for at in range(0, len(offered), _A_MENU)]
    count = max(len(pages), -(-len(menus) // _MENUS))
    page = max(0, min(page, count - 1))

    items: list[Item] = []
    shown = menus[page * _MENUS : (page + 1) * _MENUS] or menus[:_MENUS]
    for number, names in enumerate(shown):
        options = [Option(name, label) for name, label in names]
        title = msg("Roll…" if names is menus[0] else "Roll more: {first}…", first=names[0][0])
        items.append(menu(title, options, CARDROLL, sheet.id, page, number))
    items += page_buttons(page, count, CARD, sheet.id)
    if controls and not public:
        items.append(button(msg("Edit"), EDIT, sheet.id, ""))
    if not public and not sheet.hidden and not context.alone:
        items.append(button(msg("Show everyone"), POST, sheet.id))
    blocks = card_blocks(character, pages[min(page, len(pages) - 1)], page + 1, count)
    return Reply("", items, not public, box=Box(blocks, COLOUR.value, sheet.text(PORTRAIT)))


async def _load(context: Context, id: int, public: bool) -> Character:
    character = await finding.load(context, id)
    if public and character.sheet.hidden:
        raise Refusal("That NPC is hidden. Reveal it first with `/npc reveal`.")
    return await stash.as_shown(context, character)


@CARD.handler
async def turn_page(interaction: Interaction, id: int, page: int) -> None:
    context, public = await context_of(interaction), is_public(interaction)
    character = await _load(context, id, public)
    await update(interaction, await card(context, character, page, public=public))


@POST.handler
async def post(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    await respond(interaction, await card(context, await _load(context, id, True), public=True))


@CARDROLL.handler
async def roll_from_card(interaction: Interaction, id: int, page: int, _: int) -> None:
    context = await context_of(interaction)
    character = await finding.load(context, id, "change")
    record = await rolling.roll_entry(context, chosen(interaction)[0], character)
    # Redrawing the card clears the menu, so that the same line can be picked again.
    public = is_public(interaction)
    if not (public and character.sheet.hidden):
        await update(interaction, await card(context, character, page, public=public))
    await deliver(interaction, context, record)
