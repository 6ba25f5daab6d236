"""`/start`, and the offer of it when the bot joins a server."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.chat.commands.admin.setup import gm_reply, main_rules
from bot.chat.panel import controls as panel
from bot.chat.panel.menus import MORE, in_rows, windowed
from bot.chat.panel.pad import pad_reply
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Astragal, Interaction, context_of
from bot.chat.runtime.messages.controls import ROWS, Button, Item, Menu, button, menu, people_menu
from bot.chat.runtime.messages.replies import UNDELIVERED, Reply, chosen, describe, send
from bot.chat.runtime.places.reach import is_member, limitation
from bot.chat.runtime.readers import in_channel
from bot.chat.runtime.registry import listener
from bot.chat.runtime.tapping import one_at_a_time
from bot.chat.start import controls
from bot.core.message import Message, msg
from bot.core.refusal import MAKE_A_CHARACTER
from bot.play.admin import setup
from bot.play.admin.setup import Reach
from bot.play.characters import finding
from bot.play.context import Context
from bot.render.text.admin.setup import override_note, with_warning
from bot.render.text.admin.start import game_options, start_text
from bot.render.wording import tr
from bot.rules.creation import is_ready, is_unbuilt
from bot.sheets.character import Character
from bot.store import settings
from bot.store.engine.failures import Unavailable
from bot.store.settings import Gm

log = logging.getLogger(__name__)


def _manages(context: Context) -> bool:
    return context.alone or context.caller.manages_server


def _next_step(context: Context, who: Character | None) -> Message:
    if _manages(context) and not context.game:
        return msg(
            "**Next:** pick your game. If it is not listed, pick Freeform or try `/game new`."
        )
    if _manages(context) and not context.gms:
        return msg("**Next:** name a GM, who runs NPCs and sees secret rolls.")
    if (_manages(context) or context.is_gm) and "npcs" not in context.here:
        return msg("**Next:** shall NPCs defend and take damage by themselves? It saves GMs taps.")
    if who and is_unbuilt(who):
        return msg("**Next:** finish {who}.", who=who)
    if (_manages(context) or context.is_gm) and not context.alone:
        return msg("**Last:** post a pad and pin it. Players tap it to roll, or type `/start`.")
    return msg("**Ready.** Open your panel to play." if who else "**Next:** make a character.")


def _set_up(
    interaction: Interaction, context: Context, scope: Reach, window: int
) -> list[Menu | Button]:
    """The controls that the user has the right to, which each tap checks again."""

    def tap(label: Message, what: str, *, primary: bool = False) -> Button:
        return button(label, controls.SET_UP, scope, window, what, primary=primary)

    items: list[Menu | Button] = []
    mode, chores = (
        context.here.get("npcs"),
        [tap(msg("Post a pad"), "pad", primary="npcs" in context.here)] * (not context.alone),
    )
    if _manages(context):
        games = windowed(game_options(context), window, [context.here.get("game", "")])
        items.append(menu(msg("Pick the game…"), games, controls.SET_UP, scope, window, "game"))
    if context.caller.manages_server and not context.alone:
        arguments, roles = (scope, window, "gm"), is_member(interaction)
        items.append(people_menu(msg("Name a GM…"), controls.SET_UP, *arguments, roles=roles))
        is_next = bool(context.game and not context.gms)
        items += [tap(msg("I am the GM"), "me", primary=is_next)] * (not context.is_gm)
        other = msg("Only here" if scope == "server" else "Whole server")
        chores.append(tap(other, "scope"))
    if context.game and any(rule.main for rule in context.game.house_rules.values()):
        chores.append(tap(msg("House rules"), "rules"))
    is_next = bool(context.game and context.gms and not mode)
    modes = {"auto": msg("Auto NPCs"), "ask": msg("Manual NPCs")}
    offered = (
        tap(label, each, primary=is_next and each == "auto")
        for each, label in modes.items()
        if each != mode
    )
    return [*items, *offered, *chores]


def _ways_in(context: Context, who: Character | None) -> Iterator[Button]:
    is_player = not (_manages(context) or context.is_gm)
    is_next = is_player or bool(context.alone and context.game and "npcs" in context.here)
    if who and not is_ready(context.games[who.game.key], who):
        finish = msg("Finish {who}", who=who)
        yield button(finish, controls.GUIDE, who.id, primary=is_next and is_unbuilt(who))
    if who and not is_unbuilt(who):
        yield button(msg("My panel"), panel.OPEN, who.id, primary=is_next)
    elif context.is_gm and not context.alone:
        yield button(msg("Run the table"), panel.SCREEN, 0, 0, panel.TABLE)
    label = msg("Make another") if who else MAKE_A_CHARACTER.label
    yield button(label, controls.MAKE, primary=is_next and not who)


async def _screen(interaction: Interaction, scope: Reach | None = None, window: int = 0) -> Reply:
    """With no scope, it is for whichever decides the game here."""
    context = await context_of(interaction)
    if scope is None:
        has_own = override_note(context, "server", "game", cleared=False)
        is_servers = _manages(context) or context.is_gm_of(settings.SERVER)
        scope = "server" if is_servers and not has_own else "channel"
    who = await finding.active(context)
    text = start_text(context, who, _next_step(context, who))
    offered: list[Menu | Button] = []
    if _manages(context) or context.is_gm:
        offered = _set_up(interaction, context, scope, window)
        if not context.alone:
            text += "\n" + tr(
                "-# These choices are for the whole server."
                if scope == "server"
                else "-# These choices are for this channel."
            )
        text = with_warning(text, override_note(context, scope, "game", cleared=False))
    elif not (context.game and context.gms):
        text += "\n" + tr("-# Someone with Manage Server can set the rest up with `/start`.")
    items: list[Item] = [each for each in offered if isinstance(each, Menu)]
    buttons = [each for each in offered if isinstance(each, Button)]
    items += in_rows(buttons, [*_ways_in(context, who)], most=ROWS - len(items))
    return Reply(with_warning(text, limitation(interaction)), items, private=True)


@app_commands.command(description="New here? Set up a table, or make a character, by tapping")
async def start(interaction: Interaction) -> None:
    await respond(interaction, await _screen(interaction))


@controls.START.handler
async def start_button(interaction: Interaction) -> None:
    await respond(interaction, await _screen(interaction))


def _picked_gm(interaction: Interaction) -> Gm:
    data: Any = interaction.data
    (id,) = chosen(interaction)
    return Gm(int(id), id in data.get("resolved", {}).get("roles", {}))


@controls.SET_UP.handler
@one_at_a_time
async def set_up(interaction: Interaction, scope: Reach, window: int, what: str) -> None:
    context, more = await context_of(interaction), None
    if what == "game" and chosen(interaction) == [MORE]:
        window += 1
    elif what == "game":
        await setup.choose(context, scope, "game", context.games.called(*chosen(interaction)).key)
    elif what in ("gm", "me"):
        named = _picked_gm(interaction) if what == "gm" else Gm(context.caller.user, False)
        more = await gm_reply(context, scope, named, remove=False)
    elif what in ("auto", "ask"):
        await setup.choose(context, scope, "npcs", what)
    elif what == "scope":
        scope = "channel" if scope == "server" else "server"
    elif what == "pad":
        more = pad_reply(context, "")
    elif context.game:
        lines, items = main_rules(context, scope, context.game.key)
        more = Reply("\n".join(lines), items, private=True) if items else None
    await update(interaction, await _screen(interaction, scope, window))
    if more:
        await respond(interaction, more)


def _greeting_place(guild: discord.Guild) -> discord.TextChannel | None:
    """The server's channel for welcomes, or else the first where both we and everyone may write."""
    open_to_all = (
        each
        for each in guild.text_channels
        if each.permissions_for(guild.default_role).send_messages
    )
    places = filter(None, (guild.system_channel, *open_to_all))
    return next((each for each in places if each.permissions_for(guild.me).send_messages), None)


@listener
async def on_guild_join(client: Astragal, guild: discord.Guild) -> None:
    """A reconnect or a restart is no join. Nor is a return to a server that is still set up."""
    channel = _greeting_place(guild) if guild.me else None
    if channel is None or not client.is_first_delivery(guild.id):
        return
    with suppress(Unavailable):
        known = await settings.load(client.services.database.read(guild.id))
        if known.values or known.gms:
            return
    async with in_channel(client, guild.id, channel.id):
        hello = Reply(
            tr("🎲 I roll dice and keep character sheets. Tap **Start**, or type `/start`."),
            [button(msg("Start"), controls.START, primary=True)],
        )
    try:
        await send(channel.send, hello, nonce=guild.id)
    except UNDELIVERED as error:
        log.warning("Discord refused a greeting: %s", describe(error))
