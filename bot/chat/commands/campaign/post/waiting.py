"""`/waiting`, with **Nudge** and the button that mutes one's own pings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import discord
from discord import app_commands

from bot.chat.commands.campaign.post import pinging
from bot.chat.commands.campaign.post.prefix import PREFIX
from bot.chat.runtime.answering import acknowledge, announce, respond, update
from bot.chat.runtime.client import Astragal, Interaction, context_of
from bot.chat.runtime.messages.controls import Item, Row, button, menu, page_buttons, page_of
from bot.chat.runtime.messages.replies import UNDELIVERED, Reply, chosen
from bot.chat.runtime.places.access import channel_in, readable, safe_to_mention
from bot.chat.runtime.places.reach import is_all_private
from bot.chat.runtime.readers import in_channel
from bot.chat.runtime.registry import Control, listener
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.admin import setting_edits
from bot.play.campaign.post import preferences, waiting
from bot.play.campaign.post.waiting import Pending, Waiting
from bot.play.context import Caller, Context
from bot.render.text.campaign.waiting import nudge_text, nudged_text, waiting_lines
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.store.post import pings, waits
from bot.store.post.waits import Post

OPEN = Control[int]("waiting_open")
"""Its argument, like the first of the next three, is the sheet of the panel that it came from."""
PAGE = Control[int, int]("waiting")
REFRESH = Control[int]("waiting_refresh")
MUTE = Control[int, bool]("mute")
NUDGE = Control[()]("nudge")
NUDGE_SOME = Control[()]("nudge_some")
_ROOM = 1_800
_IN_A_NUDGE = 10
"""Users, whose lines fit in one message."""


async def _gathered(interaction: Interaction, context: Context) -> Waiting:
    async def among(posts: Sequence[Post]) -> dict[int, int]:
        return await readable(interaction, {each.channel: each.parent for each in posts})

    return await waiting.gather(context, among)


async def _listing(interaction: Interaction, sheet: int = 0, page: int = 0) -> Reply:
    context = await context_of(interaction)
    found = await _gathered(interaction, context)
    (text,), page, pages = page_of(
        paged(waiting_lines(context.caller.guild, found), _ROOM), page, 1
    )
    items: list[Item] = []
    holding = {each.user: each.who for each in reversed(found.others) if each.who}
    if len(holding) > 1:
        options = [Option(str(user), who) for user, who in holding.items()][:MOST_OPTIONS]
        items.append(menu(msg("Nudge only…"), options, NUDGE_SOME, most=MOST_OPTIONS))
    buttons = [button(msg("Nudge"), NUDGE, primary=True)] * bool(found.others)
    buttons.append(button(msg("Refresh"), REFRESH, sheet))
    if not context.alone:
        muted = await pings.is_muted(context.reader, context.caller.user)
        label = msg("Unmute my pings" if muted else "Mute my pings")
        buttons.append(button(label, MUTE, sheet, not muted))
        text += "\n" + tr("-# Your pings are muted in this server.") if muted else ""
    buttons += [button(msg("Prefix"), PREFIX, sheet)] * bool(sheet)
    items += [*page_buttons(page, pages, PAGE, sheet), Row(tuple(buttons))]
    return Reply(text, items, private=True)


@app_commands.command(name="waiting", description="What waits for you, anywhere in this server")
async def waiting_command(interaction: Interaction) -> None:
    await respond(interaction, await _listing(interaction))


@OPEN.handler
async def open_listing(interaction: Interaction, sheet: int) -> None:
    await respond(interaction, await _listing(interaction, sheet))


@PAGE.handler
async def turn_page(interaction: Interaction, sheet: int, page: int) -> None:
    await update(interaction, await _listing(interaction, sheet, page))


@REFRESH.handler
async def refresh(interaction: Interaction, sheet: int) -> None:
    await update(interaction, await _listing(interaction, sheet))


@MUTE.handler
async def mute(interaction: Interaction, sheet: int, muted: bool) -> None:
    context = await context_of(interaction)
    if muted != await pings.is_muted(context.reader, context.caller.user):
        await setting_edits.make(
            context, msg("Pings"), preferences.muting(context.caller.user, muted)
        )
    await update(interaction, await _listing(interaction, sheet))


@NUDGE.handler
async def nudge_all(interaction: Interaction) -> None:
    await _nudge(interaction, ())


@NUDGE_SOME.handler
async def nudge_some(interaction: Interaction) -> None:
    await _nudge(interaction, [*map(int, chosen(interaction))])


async def _nudge(interaction: Interaction, only: Collection[int]) -> None:
    """Each is pinged once, in the channel where they are waited for."""
    context = await context_of(interaction)
    nudged = await waiting.nudge(context, (await _gathered(interaction, context)).others, only)
    await acknowledge(interaction)
    by_channel: defaultdict[int, dict[int, Pending]] = defaultdict(dict)
    for user, pending in nudged.due.items():
        by_channel[pending.post.channel][user] = pending
    arrived: list[int] = []
    for channel, held in by_channel.items():
        for some in discord.utils.as_chunks(held, _IN_A_NUDGE):
            arrived += await _send_nudge(interaction, channel, {user: held[user] for user in some})
    if lost := nudged.due.keys() - arrived:
        await waiting.give_back(context, lost)
    text = paged(nudged_text(nudged, arrived).splitlines(), MESSAGE_LIMIT)[0]
    await respond(interaction, Reply(text, private=True))


async def _send_nudge(interaction: Interaction, id: int, held: dict[int, Pending]) -> list[int]:
    """Returns those whom it reached."""
    guild, is_here = interaction.guild, id == interaction.channel_id
    assert guild
    channel = interaction.channel if is_here else await channel_in(guild, id)
    users = await safe_to_mention(channel, [*held])
    async with in_channel(interaction.client, guild.id, id):
        note = Reply(nudge_text(guild.id, {user: held[user] for user in users}), ping=users)
    if not is_here:
        return users if await pinging.post(channel, note) else []
    with suppress(*UNDELIVERED):
        if users and not is_all_private(interaction):
            await announce(interaction, note)
            return users
    return []


async def _forget(client: Astragal, guild: int | None, channel: int, gone: Iterable[int]) -> None:
    """Proxy bots delete a message for each post, so the usual case reads only the cache."""
    posted = await waits.in_channel(client.services.database.read(guild), channel) if guild else []
    if guild and (ids := [each.play for each in posted if each.message in gone]):
        with suppress(Refusal):
            context = await client.services.context_for(Caller(guild, channel, channel, 0, ""))
            await waiting.forget_messages(context, ids)


@listener
async def on_raw_message_delete(client: Astragal, event: discord.RawMessageDeleteEvent) -> None:
    await _forget(client, event.guild_id, event.channel_id, [event.message_id])


@listener
async def on_raw_bulk_message_delete(
    client: Astragal, event: discord.RawBulkMessageDeleteEvent
) -> None:
    await _forget(client, event.guild_id, event.channel_id, event.message_ids)
