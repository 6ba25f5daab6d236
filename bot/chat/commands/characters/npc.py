"""`/npc`."""

from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.campaign.shelves import saved_names
from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.undo import done_reply, small_print
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, game_names
from bot.core.message import Message, msg, term
from bot.play.characters import finding, lookups, npcs
from bot.play.characters.finding import MAX_SEVERAL
from bot.play.characters.npcs import Added
from bot.play.context import Context
from bot.render.text.cards import status_line
from bot.render.wording import tr

group = app_commands.Group(name="npc", description="Characters that the GM runs")
WHICH = term("One or several: Ogre, Goblin 2. Goblin alone means every numbered Goblin")
_A_PAGE = 10
_MOST_NOTES = 10
NPCS = Control[int]("npcs")


def notes_on(added: Added) -> list[Message]:
    """Where new NPCs came from, what was rolled for each, and any warnings."""
    notes = [msg("Copied from the bestiary.")] * added.from_bestiary
    for throws in zip(*added.throws, strict=True):
        totals = [each.total for each in throws]
        value = f"{throws[0].name} {throws[0].dice}"
        notes.append(msg("{value:code} rolled {totals}.", value=value, totals=totals))
    return [*notes, *added.warnings][:_MOST_NOTES]


@group.command(description="Make NPCs, hidden from the players until you reveal them")
@app_commands.describe(
    name="Its name, or a saved monster's; several are numbered",
    game="Which game it is for, unless it is saved",
    values="On one line. 2d6: BOD 3, MOV 1, MIN 0, SOC 0. Empyrean: Level 3",
    count="How many",
)
@app_commands.autocomplete(name=saved_names("bestiary"), game=game_names())
async def add(
    interaction: Interaction,
    name: str,
    game: str = "",
    values: str = "",
    count: app_commands.Range[int, 1, MAX_SEVERAL] = 1,
) -> None:
    context = await context_of(interaction)
    rules = context.games.called(game) if game else None
    added = await npcs.add(context, rules, name, values, count)
    done = added.done
    first, last = await finding.load(context, done.changed[0][0].id), done.changed[-1][0]
    made = tr(
        "Made **{first}** to **{last}**, hidden until `/npc reveal`."
        if count > 1
        else "Made **{first}**, hidden until `/npc reveal`.",
        first=first,
        last=last,
    )
    lines = [made, *small_print(notes_on(added))]
    await respond(interaction, replace(await card(context, first), text="\n".join(lines)))


async def _listing(context: Context, page: int) -> Reply:
    found, page, pages = page_of(await lookups.npcs(context), page, _A_PAGE)
    text = "\n".join([status_line(await finding.load(context, each.id), 180) for each in found])
    empty = tr("There are no NPCs that you can see. Make one with `/npc add`.")
    return Reply(text or empty, page_buttons(page, pages, NPCS), private=True)


@group.command(name="list", description="The NPCs that you can see")
async def list_npcs(interaction: Interaction) -> None:
    await respond(interaction, await _listing(await context_of(interaction), 0))


@NPCS.handler
async def turn_page(interaction: Interaction, page: int) -> None:
    await update(interaction, await _listing(await context_of(interaction), page))


@group.command(description="Let everyone see an NPC's sheet and rolls")
@app_commands.describe(character=WHICH, hide="Hide it again instead")
@app_commands.autocomplete(character=character_names("change", several=True))
async def reveal(interaction: Interaction, character: str, hide: bool = False) -> None:
    title = msg("Hide" if hide else "Reveal")
    done = await npcs.relabel(await context_of(interaction), title, character, "hidden", hide)
    await respond(interaction, done_reply(done, private=False))


@group.command(description="Delete NPCs; /sheet restore brings them back")
@app_commands.describe(character=WHICH)
@app_commands.autocomplete(character=character_names("change", several=True))
async def remove(interaction: Interaction, character: str) -> None:
    done = await npcs.relabel(
        await context_of(interaction), msg("Delete"), character, "deleted", True
    )
    await respond(interaction, done_reply(done, private=True))
