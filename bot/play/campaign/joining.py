"""Joining and leaving: a channel and its campaign, a character and the party."""

from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.admin import setting_edits
from bot.play.admin.setup import DEFAULT
from bot.play.campaign import membership, seating
from bot.play.characters import finding
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.sheets.sheet import Sheet
from bot.store import settings, sheets
from bot.store.journal import SettingEdit
from bot.store.settings import CAMPAIGN, NAME

MAX_NAME = 60


class Moved(Frozen, frozen=True):
    done: Done
    who: list[Sheet]


async def join_campaign(context: Context, typed: str) -> Done:
    """`default` makes the channel a campaign of its own again."""
    if context.alone:
        raise Refusal("Campaigns join a server's channels, so they only work inside a server.")
    name: str | None = tidy_name(typed)
    if not name or not name_key(name) or len(name) > MAX_NAME:
        raise Refusal("Give the campaign a name of up to {most} characters.", most=MAX_NAME)
    if name_key(name) == DEFAULT:
        name = None
    else:
        name = context.settings.values.get(settings.campaign_called(name), {}).get(NAME, name)
    edit = SettingEdit("setting", context.caller.parent, CAMPAIGN, None, name)
    return await setting_edits.make(context, msg("Set-up"), edit)


async def move(context: Context, names: str | None, *, is_in: bool) -> Moved:
    """Put characters in the party or take them out: by default, the user's own."""
    async with context.transaction() as inside:
        found = await sheets.headings(inside.reader, await finding.ids_of(inside, names, "see"))
        for each in found:
            if each.npc:
                raise Refusal("{who} is an NPC, and the party is players' characters.", who=each)
        edit = membership.edit_of(context.campaign, (each.id for each in found), is_in=is_in)
        done = await setting_edits.make(inside, msg("Party"), edit)
        own = [each for each in found if each.owner == context.caller.user]
        playing = await seating.active_heading(inside, context.caller.user)
        if is_in and playing and playing in own:
            await seating.choose(inside, playing)
    return Moved(done, found)
