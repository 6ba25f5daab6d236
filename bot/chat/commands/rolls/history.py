"""`/history` and `/luck`."""

from functools import partial

import discord
from discord import app_commands

from bot.chat.commands.rolls.roll import REVEAL
from bot.chat.runtime.answering import acknowledge, defer, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, button
from bot.chat.runtime.messages.replies import Reply, Upload
from bot.chat.runtime.places.neighbours import readable
from bot.chat.runtime.readers import publicly
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names
from bot.core import workload
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.tree import Span
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import effort, history, luck
from bot.play.rolls.fairness import Fairness, fairness
from bot.play.rolls.history import Wanted
from bot.render.text.past.history import csv_file, page_text, secrets_of
from bot.render.text.past.luck import alt_text, die_name, luck_text, nothing_text
from bot.render.wording import tr_plural
from bot.store.scanning import NEWEST

_MOST_DICE_OFFERED = 10
HISTORY = Control[int, int, str, int]("history")
HISTORY_EXPORT = Control[int, int, int]("history_export")
LUCK = Control[int, bool, int, int, str]("luck")


async def _page(
    context: Context, wanted: Wanted, start: int = NEWEST, newer: bool = False
) -> Reply:
    page = await history.page(context, wanted, start, newer)
    character = (await finding.load(context, wanted.sheet)).name if wanted.sheet else ""
    who, here = (wanted.user, wanted.sheet), context.caller.channel
    items: list[Item] = []
    if page.older or page.newer:
        items += [
            button(msg("◀ Older"), HISTORY, *who, "older", page.older, disabled=not page.older),
            button(msg("Newer ▶"), HISTORY, *who, "newer", page.newer, disabled=not page.newer),
        ]
    if items or page.records:
        items.append(button(msg("Export"), HISTORY_EXPORT, *who, NEWEST))
    for number, record in enumerate(secrets_of(page, here), 1):
        items.append(button(msg("Reveal 🔒 {number}", number=number), REVEAL, record.id))
    heavy = effort.is_heavy(result.check for record in page.records for result in record.results)
    text = await workload.off_loop(
        lambda: page_text(page, here, wanted.user, character), when=heavy
    )
    return Reply(text, items, private=True)


@app_commands.command(name="history", description="This campaign's past rolls, with an export")
@app_commands.describe(player="Only this player's", character="Only this character's")
@app_commands.autocomplete(character=character_names("see"))
async def show_history(
    interaction: Interaction, player: discord.User | None = None, character: str | None = None
) -> None:
    context = await context_of(interaction)
    sheet = (await finding.find(context, character, "see")).id if character else 0
    await respond(
        interaction,
        await _page(
            context, Wanted(readable(interaction, context), player.id if player else 0, sheet)
        ),
    )


@HISTORY.handler
async def turn_page(interaction: Interaction, user: int, sheet: int, way: str, start: int) -> None:
    context = await context_of(interaction)
    wanted = Wanted(readable(interaction, context), user, sheet)
    await update(interaction, await _page(context, wanted, start, way == "newer"))


@HISTORY_EXPORT.handler
async def export(interaction: Interaction, user: int, sheet: int, start: int) -> None:
    context = await context_of(interaction)
    await defer(interaction, private=True)
    found = await history.export(
        context, Wanted(readable(interaction, context), user, sheet), start
    )
    rows = await workload.off_loop(lambda: csv_file(found.records))
    count = sum(record.count for record in found.records)
    text = tr_plural("{count:,} roll.", "{count:,} rolls.", count)
    more = [button(msg("Export older"), HISTORY_EXPORT, user, sheet, found.older)] * bool(
        found.older
    )
    await respond(interaction, Reply(text, more, private=True, uploads=[Upload("rolls.csv", rows)]))


def _chart(name: str, test: Fairness) -> bytes:
    from bot.render.images.luck_chart import luck_chart

    return luck_chart(name, test)


@publicly
async def _luck(
    context: Context, user: int, name: str, everywhere: bool, die: Span | None
) -> Reply:
    tally = await luck.tally(context, user, whole_server=everywhere)
    if not tally.faces:
        return Reply(nothing_text(name, tally))
    if die is None:
        die = next(iter(tally.faces))
    elif die not in tally.faces:
        raise Refusal("I no longer have any of those throws.")
    test = await workload.off_loop(partial(fairness, *die, tally.faces[die]))
    png = await workload.off_loop(lambda: _chart(name, test))
    picture = Upload("luck.png", png, alt_text(test))
    offered = list(tally.faces)[:_MOST_DICE_OFFERED]
    items = [
        button(die_name(each), LUCK, user, everywhere, *each, name, disabled=each == die)
        for each in offered * (len(offered) > 1)
    ]
    return Reply(luck_text(name, tally, test), items, uploads=[picture])


@app_commands.command(
    name="luck", description="Are the dice against you? Your faces beside fair dice"
)
@app_commands.describe(player="Someone else's, in this channel")
async def show_luck(interaction: Interaction, player: discord.User | None = None) -> None:
    context = await context_of(interaction)
    who = player or interaction.user
    await defer(interaction, private=False)
    # Another player's rolls elsewhere may be in channels that the asker cannot see.
    everywhere = who.id == context.caller.user
    await respond(interaction, await _luck(context, who.id, who.display_name, everywhere, None))


@LUCK.handler
async def other_die(
    interaction: Interaction, user: int, whole_server: bool, low: int, high: int, name: str
) -> None:
    context = await context_of(interaction)
    if whole_server and user != context.caller.user:
        raise Refusal("Those buttons are that player's. See their dice here with `/luck player`.")
    await acknowledge(interaction)
    die = low, high
    await update(interaction, await _luck(context, user, name, whole_server, die))
