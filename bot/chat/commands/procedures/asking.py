"""`/ask` and `/contest`."""

from typing import Any

import discord
from discord import app_commands

from bot.chat.commands.procedures.messages import begin
from bot.chat.commands.rolls.roll import expressions
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.places.reach import require_company
from bot.chat.runtime.suggesting import character_names, containing, suggester
from bot.core.refusal import Refusal
from bot.play.context import Context
from bot.play.procedures import asking
from bot.rules.procedures.entrants import Entrant

Text = app_commands.Range[str, 1, 200]


def _mentioned(interaction: Interaction) -> dict[int, str]:
    """The names of the users that the options mention, as far as Discord has sent them."""
    data: Any = interaction.data
    resolved = data.get("resolved", {})
    return {
        int(id): resolved.get("members", {}).get(id, {}).get("nick")
        or user.get("global_name")
        or user["username"]
        for id, user in resolved.get("users", {}).items()
    }


@suggester
async def targets(context: Context, interaction: Interaction, typed: str) -> list[str]:
    games = [context.game] if context.game else context.games
    return [typed, *containing(typed, (name for game in games for name in game.target_names()))]


@app_commands.command(description="GM: ask players for a roll, each from their own sheet")
@app_commands.describe(
    roll="What they roll: notice, force+1, d20+wits # spot the ambush",
    target="A number or a named difficulty",
    players="@mentions or characters' names. Left out: everyone who plays here",
    hidden="Only the GM sees the target",
)
@app_commands.autocomplete(
    roll=expressions, target=targets, players=character_names("see", several=True)
)
async def ask(
    interaction: Interaction, roll: Text, target: Text = "", players: str = "", hidden: bool = False
) -> None:
    await begin_ask(interaction, await context_of(interaction), roll, target, players, hidden)


async def begin_ask(
    interaction: Interaction,
    context: Context,
    roll: str,
    target: str = "",
    players: str = "",
    hidden: bool = False,
) -> None:
    require_company(interaction)
    step, cast = await asking.ask(context, roll, target, hidden, players, _mentioned(interaction))
    names = {each.user: str(each.name) for each in step.waiting}
    await begin(interaction, context, step, cast, players=names)


@app_commands.command(description="An opposed roll: yours stays sealed until the other side rolls")
@app_commands.describe(
    roll="Your roll: str, force+1, 2d6+3 # arm wrestling",
    opponent="A character or NPC. With no opponent or player, anyone may take it up",
    player="Or a member, with or without a sheet",
    against="What the other side rolls, if not the same",
    character="Who rolls, if not the character you use here",
)
@app_commands.autocomplete(
    roll=expressions,
    against=expressions,
    opponent=character_names("target"),
    character=character_names("change"),
)
async def contest(
    interaction: Interaction,
    roll: Text,
    opponent: str | None = None,
    player: discord.User | None = None,
    against: Text | None = None,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    if opponent and player:
        raise Refusal("Give an `opponent` or a `player`, not both.")
    if player and player.bot:
        raise Refusal("A bot cannot roll. Name a member or a character.")
    other = Entrant(player.id, player.display_name) if player else None
    if opponent:
        other = await asking.opponent_called(context, opponent, _mentioned(interaction))
    if other is None or other.user != interaction.user.id:
        require_company(interaction)
    step, cast = await asking.contest(context, roll, character, other, against)
    await begin(
        interaction, context, step, cast, players={other.user: str(other.name)} if other else {}
    )
