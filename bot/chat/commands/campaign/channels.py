"""`/setup campaign`."""

from discord import app_commands

from bot.chat.commands.admin.setup import group
from bot.chat.commands.characters.undo import undo_button
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import publicly
from bot.chat.runtime.suggesting import Suggestion, containing, explained, suggester
from bot.core.message import msg
from bot.play.admin.setup import DEFAULT
from bot.play.campaign import joining, seating
from bot.play.context import Context
from bot.render.text.admin.setup import gms_named
from bot.render.wording import tr

_NAMED = 12


@suggester
async def campaign_names(
    context: Context, interaction: Interaction, typed: str
) -> list[Suggestion]:
    names = context.settings.campaign_names() if context.caller.manages_server else []
    found: list[Suggestion] = [typed.strip(), *containing(typed, names)]
    if context.in_named_campaign and containing(typed, [DEFAULT]):
        found.append(explained(DEFAULT, msg("Leave this campaign")))
    return found


@group.command(description="Share a game, GMs, party and NPCs with other channels")
@app_commands.describe(name="A campaign to join or begin, or default to leave")
@app_commands.autocomplete(name=campaign_names)
@publicly
async def campaign(interaction: Interaction, name: str) -> None:
    done = await joining.join_campaign(await context_of(interaction), name)
    now = await context_of(interaction)
    if now.in_named_campaign:
        lines = [tr("This channel is part of {campaign}.", campaign=now.place_name(now.campaign))]
    else:
        lines = [tr("This channel is a campaign of its own.")]
    members = await seating.party(now, with_caller=False)
    lines += [
        tr("**Game:** {game}", game=now.game.title if now.game else msg("any")),
        tr("**GMs:** {gms}", gms=gms_named(now.gms)),
    ]
    if 0 < len(members) <= _NAMED:
        lines.append(tr("**Party:** {who}", who=members))
    if len(now.homes) == 2:
        lines.append(tr("-# Give the same name in its other channels. Threads follow theirs."))
    # Everyone should know who can see secrets.
    await respond(interaction, Reply("\n".join(lines), undo_button(done)))
