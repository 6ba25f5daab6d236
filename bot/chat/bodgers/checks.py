"""`/bodgers`: checks, lifting and moving."""

from discord import app_commands
from discord.app_commands import Range

from bot.chat.bodgers.group import (
    WHO_OR_NUMBERS,
    Modifier,
    Name,
    ability_names,
    actor,
    group,
    other,
    own_names,
    target_names,
)
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.core.refusal import Refusal
from bot.games.bodgers.checks import Attempt, Lift, Move, typed_names

CALM = "No stress: a plain 0–9 die"


@group.command(description="Roll a skill or stat, alone or opposed")
@app_commands.describe(
    skill="Several are averaged: DEX, Climb",
    modifier="For the conditions",
    calm=CALM,
    against="A character, or a number",
    their_skill="If it is another",
    parrying="A hard task while parrying: −5",
    character=WHO_OR_NUMBERS,
)
@app_commands.autocomplete(
    skill=ability_names, their_skill=ability_names, against=target_names, character=own_names
)
async def check(
    interaction: Interaction,
    skill: Name,
    modifier: Modifier = 0,
    calm: bool = False,
    against: str | None = None,
    their_skill: Name = "",
    parrying: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    ours, theirs = typed_names(skill), typed_names(their_skill or skill)
    who = await actor(context, character, ours)
    if their_skill and not against:
        raise Refusal("Say who rolls `their_skill`, as `against`.")
    means = theirs if their_skill else [*map(who.proper, ours)]
    foes = [await other(context, against, means, "Opposition")] if against else []
    foe = foes[0].id if foes else 0
    step = Attempt(who.id, ours, calm, modifier, parrying, foe, theirs if their_skill else ())
    await begin(interaction, context, step, [who, *foes])


@group.command(description="Lift something very heavy")
@app_commands.describe(kg="Its mass", calm=CALM, character=WHO_OR_NUMBERS)
@app_commands.autocomplete(character=own_names)
async def lift(
    interaction: Interaction,
    kg: Range[int, 1, 100_000],
    calm: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, "STR")
    await begin(interaction, context, Lift(who.id, kg, calm), [who])


@group.command(description="How fast and how long you can run, and your load")
@app_commands.describe(character=WHO_OR_NUMBERS)
@app_commands.autocomplete(character=own_names)
async def move(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, "Move")
    await begin(interaction, context, Move(who.id), [who])
