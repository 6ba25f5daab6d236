"""`/setup`."""

from typing import Literal

import discord
from discord import app_commands

from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Menu, menu
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.places.reach import inline_limitation, is_member, limitation
from bot.chat.runtime.readers import publicly
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import Suggestion, containing, explained, game_names, suggester
from bot.core.message import declared, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.admin import setup
from bot.play.admin.setup import DEFAULT, Reach
from bot.play.context import Context
from bot.render.text.admin.setup import (
    DICE_STYLES,
    INLINE,
    NPC_MODES,
    PING_MODES,
    gms_named,
    override_note,
    rule_as_set,
    setup_text,
    where,
    with_warning,
)
from bot.render.wording import tr
from bot.rules.procedures.lines import Option
from bot.store.settings import SERVER, Gm

group = app_commands.Group(name="setup", description="Set up this server or channel")
SCOPE = term("The whole server (the default), or only this channel and its campaign")
RULE = Control[Reach, str]("rule")


@group.command(description="How this channel is set up")
async def show(interaction: Interaction) -> None:
    text = with_warning(setup_text(await context_of(interaction)), inline_limitation(interaction))
    await respond(interaction, Reply(text, private=True))


@group.command(description="Choose the game that is played here")
@app_commands.describe(game="The game, or default to clear the choice", scope=SCOPE)
@app_commands.autocomplete(game=game_names(words=[DEFAULT]))
async def game(interaction: Interaction, game: str, scope: Reach = "server") -> None:
    context = await context_of(interaction)
    game = DEFAULT if name_key(game) == DEFAULT else context.games.called(game).key
    await setup.choose(context, scope, "game", game)
    note = override_note(context, scope, "game", cleared=game == DEFAULT)
    if game not in context.games.by_key:
        cleared = tr("Cleared the game of {where}.", where=where(context, scope))
        await respond(interaction, Reply(with_warning(cleared, note), private=True))
        return
    rules, items = main_rules(context, scope, game)
    lines = [
        tr(
            "The game of {where} is now **{game}**. `/help` shows it.",
            where=where(context, scope),
            game=context.games[game].title,
        ),
        *rules,
    ]
    if not context.gms:
        lines.append(tr("-# Name a GM with `/setup gm`."))
    text = with_warning(with_warning("\n".join(lines), note), limitation(interaction))
    await respond(interaction, Reply(text, items, private=True))


def main_rules(context: Context, scope: Reach, game: str) -> tuple[list[str], list[Menu]]:
    """A line and a menu for each house rule that a new table should decide on."""
    now = context.settings.of(SERVER if scope == "server" else context.caller.parent)
    lines, items = [], []
    for key, (owner, rule) in context.games.house_rules.items():
        if owner.key == game and rule.main:
            value = now.get(key, rule.default)
            options = [
                Option(each, declared(text), "", each == value)
                for each, text in rule.choices.items()
            ]
            items.append(menu(rule.key, options, RULE, scope, key))
            lines.append(
                tr("**{rule}**: {reason}", rule=rule.key.capitalize(), reason=declared(rule.reason))
            )
    return lines, items


@group.command(description="Name a GM, or remove one")
@app_commands.describe(who="A member or a role", scope=SCOPE, remove="They stop being a GM")
async def gm(
    interaction: Interaction,
    who: discord.Member | discord.User | discord.Role,
    scope: Reach = "server",
    remove: bool = False,
) -> None:
    named = Gm(who.id, isinstance(who, discord.Role))
    if named.is_role and not remove and not is_member(interaction):
        refusal = Refusal(
            "I can only see roles in a server that I have been added to. Name a member."
        )
        raise refusal.plus(limitation(interaction))
    context = await context_of(interaction)
    await respond(interaction, await gm_reply(context, scope, named, remove=remove))


@publicly
async def gm_reply(context: Context, scope: Reach, named: Gm, *, remove: bool) -> Reply:
    """Name or remove a GM, and say who the GMs now are."""
    gms = await setup.name_gm(context, scope, named, not remove)
    text = tr("GMs of {where}: {gms}.", where=where(context, scope), gms=gms_named(gms))
    if scope == "channel":
        text += " " + tr("They replace the server's here." if gms else "The server's GMs run it.")
    elif context.settings.gms.get(context.campaign):
        own = msg(
            "This channel has its own GMs, who still replace them here: {gms}.",
            gms=gms_named(context.gms),
        )
        text = with_warning(text, own)
    # Everyone should know who can see secrets.
    return Reply(text)


@group.command(description="Choose whether NPCs defend and take damage without the GM")
@app_commands.describe(
    mode="auto: their usual defence, and damage at once with Undo. ask: the GM taps", scope=SCOPE
)
async def npcs(
    interaction: Interaction, mode: Literal["auto", "ask", "default"], scope: Reach = "server"
) -> None:
    context = await context_of(interaction)
    await setup.choose(context, scope, "npcs", mode)
    text = tr("NPCs in {where}: {how}.", where=where(context, scope), how=NPC_MODES[mode])
    text = with_warning(text, override_note(context, scope, "npcs", cleared=mode == DEFAULT))
    await respond(interaction, Reply(text, private=True))


@group.command(description="Choose whether dice are shown as pictures or as text")
@app_commands.describe(
    style="pictures, the default, or text, which suits screen readers", scope=SCOPE
)
async def dice(
    interaction: Interaction, style: Literal["pictures", "text", "default"], scope: Reach = "server"
) -> None:
    context = await context_of(interaction)
    await setup.choose(context, scope, "dice", style)
    text = tr("Dice in {where}: {how}.", where=where(context, scope), how=DICE_STYLES[style])
    text = with_warning(text, override_note(context, scope, "dice", cleared=style == DEFAULT))
    await respond(interaction, Reply(text, private=True))


@group.command(description="Choose whether whoever must act next is pinged")
@app_commands.describe(mode="on: each turn, Apply and ask pings once. off: none does", scope=SCOPE)
async def pings(
    interaction: Interaction, mode: Literal["on", "off", "default"], scope: Reach = "server"
) -> None:
    context = await context_of(interaction)
    own = msg("To mute only your own, tap **Mute my pings** in `/waiting`.")
    try:
        await setup.choose(context, scope, "pings", mode)
    except Refusal as refusal:
        raise refusal.plus(own) from None
    text = tr("Pings in {where}: {how}.", where=where(context, scope), how=PING_MODES[mode])
    text = with_warning(text, override_note(context, scope, "pings", cleared=mode == DEFAULT))
    await respond(interaction, Reply(text, private=True))


@group.command(description="Choose which chat messages roll dice")
@app_commands.describe(
    mode="brackets: [[2d6]]. bare: also a message that is only a roll. off: neither", scope=SCOPE
)
async def inline(
    interaction: Interaction,
    mode: Literal["brackets", "bare", "off", "default"],
    scope: Reach = "server",
) -> None:
    context = await context_of(interaction)
    await setup.choose(context, scope, "inline", mode)
    text = tr(
        "Inline rolls in {where}: {how}.", where=where(context, scope, "inline"), how=INLINE[mode]
    )
    text = with_warning(text, override_note(context, scope, "inline", cleared=mode == DEFAULT))
    if mode != "off":
        text = with_warning(text, inline_limitation(interaction))
    await respond(interaction, Reply(text, private=True))


@suggester
async def rule_names(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
    keys = sorted(
        containing(typed, context.games.house_rules),
        key=lambda key: context.games.house_rules[key][0] is not context.game,
    )
    return [explained(key, declared(context.games.house_rules[key][1].reason)) for key in keys]


@suggester
async def rule_values(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
    _, rule = context.games.house_rules[
        setup.rule_called(context, interaction.namespace.name or "")
    ]
    if typed and not rule.choices:
        return [typed]
    choices = {value: declared(meaning) for value, meaning in rule.choices.items()}
    if rule.default and not choices:
        choices[rule.default] = msg("An example of what to type")
    choices[DEFAULT] = msg("Back to the default")
    return [explained(value, choices[value]) for value in containing(typed, choices)]


@group.command(description="Change a house rule")
@app_commands.describe(name="The rule", value="Its new value, or default", scope=SCOPE)
@app_commands.autocomplete(name=rule_names, value=rule_values)
async def rule(interaction: Interaction, name: str, value: str, scope: Reach = "server") -> None:
    context = await context_of(interaction)
    await _set_rule(interaction, context, scope, setup.rule_called(context, name), value)


@RULE.handler
async def rule_menu(interaction: Interaction, scope: Reach, key: str) -> None:
    await _set_rule(interaction, await context_of(interaction), scope, key, chosen(interaction)[0])


async def _set_rule(
    interaction: Interaction, context: Context, scope: Reach, key: str, typed: str
) -> None:
    value = await setup.set_rule(context, scope, key, typed)
    if value is None:
        text = tr(
            "In {where}, {rule:code} is back to its default.", where=where(context, scope), rule=key
        )
    else:
        now = rule_as_set(key, context.games.house_rules[key][1], value)
        text = tr("In {where}, {rule}.", where=where(context, scope), rule=now)
    text = with_warning(text, override_note(context, scope, key, cleared=value is None))
    await respond(interaction, Reply(text, private=True))
