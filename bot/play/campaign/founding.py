"""What a channel brings to the campaign that it joins. Its own set-up waits for when it leaves."""

from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.context import Context, Transaction
from bot.store import settings, sheets
from bot.store.campaign import party
from bot.store.settings import NAME, OF_CHANNEL_ALONE

MAX_CAMPAIGNS = 500


async def bring(context: Transaction, channel: int, name: str) -> None:
    """Call it before the channel joins. Its first channel gives a campaign its game and GMs."""
    before = await settings.load(context.reader)
    campaign, former = settings.campaign_called(name), before.campaign_of(channel)
    if campaign not in before.values:
        if len(before.campaign_names()) >= MAX_CAMPAIGNS:
            raise Refusal("A server can have {most} campaigns.", most=MAX_CAMPAIGNS)
        for key, value in (before.values.get(former, {}) | {NAME: name}).items():
            if key not in OF_CHANNEL_ALONE:
                await settings.put(context.writer, campaign, key, value)
        for gm in before.gms.get(former, ()):
            await settings.put_gm(context.writer, campaign, gm, True)
    if former == channel:
        await _bring_players(context, context.elsewhere(channel, before), campaign)


async def _bring_players(context: Transaction, channel: Context, campaign: int) -> None:
    """Those whom the campaign already knows keep their characters and their place in it."""
    seated = await sheets.playing_in(context.reader, campaign)
    marks = await party.marks(context.reader, campaign)
    known = {each.owner for each in await sheets.headings(context.reader, marks)}
    for member in await seating.party(channel, with_caller=False):
        if member.owner not in known:
            await party.mark(context.writer, campaign, member.id, True)
    for user, playing in (await sheets.playing_in(context.reader, channel.campaign)).items():
        if user not in seated:
            await sheets.play(context.writer, campaign, user, playing.sheet, chosen=playing.chosen)
