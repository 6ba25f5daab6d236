"""`/recap`."""

import time

from discord import app_commands

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.replies import Reply, overflow
from bot.chat.runtime.places.neighbours import readable
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.tapping import one_at_a_time
from bot.core.message import msg
from bot.play.campaign import recap as recapping
from bot.play.campaign.times import time_ago
from bot.render.text.campaign.recap import recap_text

OPEN = Control[()]("recap")
EARLIER = Control[int]("recap_earlier")
POST = Control[int]("recap_post")


async def _recap(
    interaction: Interaction, *, since: int = 0, through: int = 0, public: bool = False
) -> Reply:
    context = await context_of(interaction)
    channels = readable(interaction, context, public=public)
    found = await recapping.recap(context, channels, since=since, through=through, public=public)
    with speaking_to(private=not public):
        text, whole = recap_text(found)
        items = [button(msg("Post it"), POST, found.since)]
        items += [button(msg("Go further back"), EARLIER, found.earlier)] * bool(found.earlier)
        return Reply(text, [] if public else items, private=not public, uploads=overflow(whole))


@app_commands.command(description="What has happened since the last break in play")
@app_commands.describe(since="Since some other time: 3 hours, 2 weeks or 2026-03-31")
async def recap(interaction: Interaction, since: str = "") -> None:
    start = time_ago(since, int(time.time())) if since.strip() else 0
    await respond(interaction, await _recap(interaction, since=start))


@OPEN.handler
async def open_recap(interaction: Interaction) -> None:
    await respond(interaction, await _recap(interaction))


@EARLIER.handler
async def earlier(interaction: Interaction, through: int) -> None:
    await update(interaction, await _recap(interaction, through=through))


@POST.handler
@one_at_a_time
async def post(interaction: Interaction, since: int) -> None:
    await respond(interaction, await _recap(interaction, since=since, public=True))
