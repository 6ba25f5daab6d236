"""`/bodgers`: melee, missiles, stances and spirit combat."""

from typing import cast

from discord import app_commands
from discord.app_commands import Range

from bot.chat.bodgers.group import (
    WHO,
    WHO_OR_NUMBERS,
    Modifier,
    Name,
    actor,
    choices,
    group,
    other,
    own_names,
    sheet_of,
    target_names,
    weapon_names,
)
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.games.bodgers.melee import STYLES, Fighter, Melee, Style
from bot.games.bodgers.missiles import Shoot
from bot.games.bodgers.spirits import SPIRIT_STYLES, SpiritCombat, SpiritStyle
from bot.games.bodgers.stances import Stance

_FOE_STYLE = "For a foe that you run"


@group.command(description="Fight a round of melee")
@app_commands.describe(
    target="A character, or numbers: Combat 6, Damage 3, Parry 2, Armour 1",
    weapon="If not your best",
    style="How you fight this round",
    second="Another weapon, for a double attack",
    modifier="To your roll",
    foe_style=_FOE_STYLE,
    foe_modifier="To their roll",
    character=WHO_OR_NUMBERS,
)
@app_commands.choices(style=choices(STYLES), foe_style=choices(STYLES))
@app_commands.autocomplete(
    target=target_names, weapon=weapon_names, second=weapon_names, character=own_names
)
async def melee(
    interaction: Interaction,
    target: str,
    weapon: Name = "",
    style: str | None = None,
    second: Name = "",
    modifier: Modifier = 0,
    foe_style: str | None = None,
    foe_modifier: Modifier = 0,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who, foe = await actor(context, character, "Combat"), await other(context, target, "Combat")
    step = Melee(
        Fighter(who.id, cast(Style | None, style), weapon, second, modifier),
        Fighter(foe.id, cast(Style | None, foe_style), modifier=foe_modifier),
    )
    await begin(interaction, context, step, [who, foe])


@group.command(description="Shoot or throw")
@app_commands.describe(
    target="A character, or just a SIZ",
    weapon="If not your best",
    metres="How far",
    modifier="To your roll",
    evades="The target spends the round dodging",
    character=WHO_OR_NUMBERS,
)
@app_commands.autocomplete(target=target_names, weapon=weapon_names, character=own_names)
async def shoot(
    interaction: Interaction,
    target: str,
    weapon: Name = "",
    metres: Range[int, 0, 10_000] = 0,
    modifier: Modifier = 0,
    evades: bool | None = None,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who, foe = (
        await actor(context, character, "Combat"),
        await other(context, target, "SIZ", "Target"),
    )
    await begin(
        interaction, context, Shoot(who.id, foe.id, weapon, metres, modifier, evades), [who, foe]
    )


@group.command(description="Keep to one way of fighting; with no options, drop it")
@app_commands.describe(
    style="Used without asking you",
    weapon="The one in your hand",
    cover="Hold your shield over some locations",
    character=WHO,
)
@app_commands.choices(style=choices(STYLES))
@app_commands.autocomplete(weapon=weapon_names, character=own_names)
async def stance(
    interaction: Interaction,
    style: str | None = None,
    weapon: Name = "",
    cover: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await sheet_of(context, character)
    await begin(
        interaction, context, Stance(who.id, cast(Style | None, style), weapon, cover), [who]
    )


@group.command(description="Fight a round of spirit combat")
@app_commands.describe(
    target="A character, or just its MP",
    style="How you fight",
    foe_style=_FOE_STYLE,
    character=WHO_OR_NUMBERS,
)
@app_commands.choices(style=choices(SPIRIT_STYLES), foe_style=choices(SPIRIT_STYLES))
@app_commands.autocomplete(target=target_names, character=own_names)
async def spirit(
    interaction: Interaction,
    target: str,
    style: str | None = None,
    foe_style: str | None = None,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who, foe = await actor(context, character, "POW"), await other(context, target, "POW", "Spirit")
    styles = cast(SpiritStyle | None, style), cast(SpiritStyle | None, foe_style)
    await begin(interaction, context, SpiritCombat(who.id, foe.id, *styles), [who, foe])
