"""A fight's tracker: one self-updating message, posted afresh when it is out of reach."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from msgspec.structs import replace

from bot.chat.commands.campaign.post import pinging
from bot.chat.panel.controls import OPEN
from bot.chat.runtime.answering import announce, aside, respond_and_keep
from bot.chat.runtime.client import Astragal, Interaction, context_of
from bot.chat.runtime.messages import live
from bot.chat.runtime.messages.boxes import Box
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.live import LiveMessage
from bot.chat.runtime.messages.replies import Reply, persistently
from bot.chat.runtime.places.reach import is_all_private, limitation, sees_channel
from bot.chat.runtime.readers import publicly, speaking_to
from bot.chat.runtime.registry import Control, listener
from bot.core import workload
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign.post import turns
from bot.play.campaign.post.pings import Ping
from bot.play.context import Caller, Context
from bot.play.fights import fight_view, fighting
from bot.play.fights.fight_view import FightView
from bot.render.text.fights import ended_note, tracker_blocks
from bot.render.wording import tr
from bot.rules.fight import Fight
from bot.store import fights
from bot.store.engine.failures import Unavailable

FIGHT_NEXT = Control[int, int]("fight_next")
FIGHT_BACK = Control[int, int]("fight_back")
FIGHT_JOIN = Control[int]("fight_join")
FIGHT_REFRESH = Control[int]("fight_refresh")
FIGHT_VIEW = Control[int]("fight_view")
_COLOUR = 0xC0504D


def box_of(view: FightView) -> Box:
    return Box(tracker_blocks(view), _COLOUR)


@publicly
async def _tracker(context: Context, fight: Fight) -> Reply:
    view = await fight_view.view(context, fight, public=True)
    items = [
        button(
            msg("Next round" if view.simultaneous else "Next"),
            FIGHT_NEXT,
            fight.id,
            fight.steps,
            primary=True,
        ),
        button(msg("Act"), OPEN, 0, primary=True),
        button(msg("Join"), FIGHT_JOIN, fight.id),
    ]
    if fight.before:
        items.append(button(msg("Back"), FIGHT_BACK, fight.id, fight.steps))
    if view.veiled:
        items.append(button(msg("GM's view"), FIGHT_VIEW, fight.id))
    if not fight.reachable:
        items.append(button(msg("Refresh"), FIGHT_REFRESH, fight.id))
    return Reply(items=items, box=box_of(view))


def _live(client: Astragal, context: Context, fight: Fight) -> LiveMessage:
    return LiveMessage(
        client, context.caller.guild, context.caller.channel, fight.message, fight.reachable
    )


async def post(interaction: Interaction, context: Context, *, announced: bool = False) -> None:
    """Send the tracker anew, and take the old one away. `announced` follows another answer."""
    reachable = sees_channel(interaction)
    fight = await fighting.load(context)
    reply = await _tracker(context, replace(fight, reachable=reachable))
    if announced:
        message = await announce(interaction, reply)
    else:
        message = await respond_and_keep(interaction, reply) or await persistently(
            interaction.original_response
        )
    live.note_shown(message.id, reply)
    if not reachable:
        live.note_token(message.id, message.edit)
    old = await fighting.move_tracker(context, fight.id, message.id, reachable)
    if old and old.message:
        with speaking_to(private=False):
            moved = Reply(tr("-# The tracker has moved down the channel."), box=Box())
        await _live(interaction.client, context, old).remove(or_show=moved)
    # Where every reply is private, `attend` gives the same explanation.
    if not reachable and (fight.reachable or not fight.message) and not is_all_private(interaction):
        await aside(interaction, limitation(interaction))
    await refresh(interaction.client, context)
    await follow_up(interaction, context)


async def _drawn(context: Context, id: int) -> Reply | None:
    fight = await fights.get(context.reader, context.caller.channel)
    return await _tracker(context, fight) if fight and fight.id == id else None


@asynccontextmanager
async def clicked(interaction: Interaction, id: int) -> AsyncIterator[Context]:
    """Around what a click on the tracker does. The tracker is then redrawn from what is stored."""
    context = await context_of(interaction)
    assert interaction.message
    message = interaction.message.id
    async with live.around_click(interaction, partial(_drawn, context, id)):
        yield context
        fight = await fights.get(context.reader, context.caller.channel)
        is_adrift = fight and not (fight.reachable and fight.message)
        if is_adrift:
            await fighting.move_tracker(context, id, message, sees_channel(interaction))
    if is_adrift:
        # Not sooner: a token is unknown to Discord until its interaction has been answered.
        live.note_token(message, interaction.edit_original_response)
    await refresh(interaction.client, context)
    await follow_up(interaction, context)


async def keep_current(interaction: Interaction, context: Context) -> None:
    """After a command's own answer: edit the tracker, or post it if it is out of reach."""
    if await refresh(interaction.client, context):
        await follow_up(interaction, context)
    else:
        await post(interaction, context, announced=True)


async def owed_pings(context: Context) -> tuple[Ping, ...]:
    """Take them, to send now. If the database fails, they stay owed."""
    with suppress(Unavailable):
        return await turns.take_pings(context)
    return ()


async def follow_up(interaction: Interaction, context: Context) -> None:
    """Ping whoever has a new turn, and `confide`."""
    if fight := await fights.get(context.reader, context.caller.channel):
        if fight.unpinged:
            await pinging.after(interaction, context, await owed_pings(context), fight.message)
        await confide(interaction, context, fight)


async def confide(interaction: Interaction, context: Context, fight: Fight | None = None) -> None:
    """Tell the user privately, and once, of effects that have ended on their hidden NPCs."""
    fight = fight or await fights.get(context.reader, context.caller.channel)
    if fight and (untold := await fight_view.untold(context, fight)):
        note = ended_note(((name, tick.effect.name) for name, tick in untold), 900)
        if await aside(interaction, note):
            with suppress(Unavailable):
                await fighting.mark_told(context, fight.id, [tick for _, tick in untold])


async def refresh(client: Astragal, context: Context) -> bool:
    """Edit the tracker if it is out of date. False if it is out of reach."""
    fight = await fights.get(context.reader, context.caller.channel)
    if fight is None:
        return True
    with suppress(Refusal, Unavailable):
        channel = client.get_channel(context.caller.channel)
        if await fighting.fill_turn(context, fight) and channel:
            await pinging.in_channel(
                client, channel, context, await owed_pings(context), fight.message
            )

    async def draw() -> Reply | None:
        """Nothing once an earlier edit has found the message gone."""
        now = await fights.get(context.reader, context.caller.channel)
        same = now and (now.id, now.message) == (fight.id, fight.message)
        return await _tracker(context, now) if now and same else None

    async def lose() -> None:
        with suppress(Unavailable):
            await fighting.lose_tracker(context, fight.message)

    return await _live(client, context, fight).refresh(draw, lose)


async def retire(client: Astragal, context: Context, fight: Fight, text: str) -> None:
    """Take the tracker away. Where it cannot be deleted, it says this."""
    await _live(client, context, fight).remove(or_show=Reply(text, box=Box()))


@listener
async def on_sheets_changed(client: Astragal, guild: int, sheet_ids: set[int]) -> None:
    services, cause = client.services, workload.current()
    user = cause.user if cause else 0

    async def refresh_all() -> None:
        for channel in await fights.channels_of(services.database.read(guild), sheet_ids):
            await refresh(
                client, await services.context_for(Caller(guild, channel, channel, user, ""))
            )

    # At the cost of whoever made the change.
    with suppress(Refusal):
        await (cause.run(refresh_all()) if cause else refresh_all())
