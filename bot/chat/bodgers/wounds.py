"""`/bodgers`: wounds, their treatment, poison, disease and fire."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.chat.bodgers.group import (
    WHO,
    WHO_OR_NUMBERS,
    Modifier,
    Name,
    actor,
    group,
    other,
    own_names,
    someone,
    target_names,
)
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import containing, from_list, from_sheet, suggester
from bot.games.bodgers import tables
from bot.games.bodgers.harm import Wound
from bot.games.bodgers.hazards import DISEASE, Disease, Fire, Poison
from bot.games.bodgers.healing import Treat
from bot.games.bodgers.rolls import BODGERS
from bot.play.context import Context

Strength = Range[int, 1, 1000]


@suggester
async def location_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    return containing(typed, tables.locations(BODGERS.rule(context.house_rules, "locations")))


@group.command(description="Take a blow from a fall, a trap or real dice")
@app_commands.describe(
    damage="A number or a roll",
    location="Rolled if it matters",
    armour="False if it is no help",
    character=WHO,
)
@app_commands.autocomplete(location=location_names, character=own_names)
async def wound(
    interaction: Interaction,
    damage: str,
    location: Name = "",
    armour: bool = True,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, "HP")
    await begin(interaction, context, Wound(who.id, damage, location, armour), [who])


@group.command(description="Use First Aid or Physician")
@app_commands.describe(
    patient="If not yourself",
    skill="If not First Aid",
    calm="No stress",
    modifier="To your roll",
    character=WHO_OR_NUMBERS,
)
@app_commands.autocomplete(patient=target_names, character=own_names)
async def treat(
    interaction: Interaction,
    patient: str | None = None,
    skill: Literal["First Aid", "Physician"] = "First Aid",
    calm: bool = False,
    modifier: Modifier = 0,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, skill)
    ill = await other(context, patient, "HP", "a patient") if patient else who
    await begin(interaction, context, Treat(who.id, ill.id, skill, calm, modifier), [who, ill])


@group.command(description="Resist a poison")
@app_commands.describe(
    potency="Its POT", damaging="False if it does something else", target="If not yourself"
)
@app_commands.autocomplete(target=target_names)
async def poison(
    interaction: Interaction, potency: Strength, damaging: bool = True, target: str | None = None
) -> None:
    context = await context_of(interaction)
    who = await someone(context, target, "target", "CON")
    await begin(interaction, context, Poison(who.id, potency, damaging), [who])


@group.command(description="Be exposed to a disease, or lose a point to one you have")
@app_commands.describe(
    name="Which", stat="What it takes, if it is a new one", character=WHO_OR_NUMBERS
)
@app_commands.autocomplete(
    name=from_sheet(
        lambda who: [e.name for e in who.sheet.all(DISEASE)] + [*tables.TABLES.diseases]
    ),
    stat=from_list(lambda: tables.STATS),
    character=own_names,
)
async def disease(
    interaction: Interaction, name: Name, stat: Name = "", character: str | None = None
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, "CON")
    await begin(interaction, context, Disease(who.id, name, stat), [who])


@group.command(description="Be engulfed in fire")
@app_commands.describe(strength="Its damage each round", target="If not yourself")
@app_commands.autocomplete(target=target_names)
async def fire(interaction: Interaction, strength: Strength, target: str | None = None) -> None:
    context = await context_of(interaction)
    who = await someone(context, target, "target", "HP")
    await begin(interaction, context, Fire(who.id, strength), [who])
