"""Torata's other commands: `/2d6 shunt`, `kessho`, `circle`, `ritual`, `trigger` and `craft`."""

from typing import cast

from discord import app_commands

from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, from_list
from bot.chat.twod6.group import (
    CHARACTER,
    MODIFIER,
    Modifier,
    Name,
    Tier,
    actor,
    actor_or_nobody,
    anyone,
    choices,
    group,
    ids,
    mine,
    several,
)
from bot.games.twod6.crafting import CANDLE_MINUTES, Craft, Ware
from bot.games.twod6.energy import Circle, Ritual, Stone, StoneUse
from bot.games.twod6.magic import USES
from bot.games.twod6.pacts import Trigger
from bot.games.twod6.torata import TorataCast
from bot.games.twod6.working import GAME
from bot.play.characters import finding

Energy = app_commands.Range[int, 1, 100_000]
_STONE_USES = {
    "grams": "Set its weight, in grams",
    "sun": "Leave it in the sun, for hours",
    "touch": "Fill it from your own EP, for rounds",
    "draw": "Draw EP from it",
}


@group.command(description="Energy Shunt: move EP from one creature to another")
@app_commands.describe(
    target="Who is drained; by default the plants and animals around",
    to="Who gains, if not the caster",
    tier="1, 3, 5 or 7",
    willing="The target does not resist",
    character=CHARACTER,
)
@app_commands.autocomplete(target=anyone, to=character_names("target", GAME), character=mine)
async def shunt(
    interaction: Interaction,
    target: str = "",
    to: str = "",
    tier: Tier | None = None,
    willing: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    caster, targets = await actor(context, character), await several(context, target, "target")
    receiver = await finding.find(context, to, "target", GAME) if to.strip() else caster
    step = TorataCast(
        caster.id,
        "Energy Shunt",
        tier or 0,
        ids(targets),
        twist="willing" if willing else "",
        receiver=receiver.id,
    )
    await begin(interaction, context, step, [caster, receiver, *targets])


@group.command(description="Keep a store of Kesshō: weigh it, charge it or draw on it")
@app_commands.describe(do="What to do", amount="Grams, hours, rounds or EP", character=CHARACTER)
@app_commands.choices(do=choices(_STONE_USES))
@app_commands.autocomplete(character=mine)
async def kessho(
    interaction: Interaction,
    do: str,
    amount: app_commands.Range[int, 0, 10_000_000],
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character)
    await begin(interaction, context, Stone(who.id, cast(StoneUse, do), amount), [who])


@group.command(
    description="Share the EP of a massive spell; for a listed one, use cast with source"
)
@app_commands.describe(ep="What the spell costs", members="The other casters", character=CHARACTER)
@app_commands.autocomplete(members=character_names("see", GAME, several=True), character=mine)
async def circle(
    interaction: Interaction, ep: Energy, members: str, character: str | None = None
) -> None:
    context = await context_of(interaction)
    leader, others = await actor(context, character), await several(context, members, "see")
    await begin(interaction, context, Circle(leader.id, ids(others), ep), [leader, *others])


@group.command(description="Release stored energy all at once, and make the Resolve check")
@app_commands.describe(
    ep="What the spell costs",
    take7="Take 7 instead of rolling",
    elsewhere="The energy is not in the Kesshō on the sheet",
    modifier=MODIFIER,
    character=CHARACTER,
    values="Without a sheet: such as Resolve 3",
)
@app_commands.autocomplete(character=mine)
async def ritual(
    interaction: Interaction,
    ep: Energy,
    take7: bool = False,
    elsewhere: bool = False,
    modifier: Modifier = 0,
    character: str | None = None,
    values: str = "",
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, values, "values")
    await begin(interaction, context, Ritual(who.id, ep, take7, elsewhere, modifier), [who])


@group.command(description="A pact is broken or a curse set off, and its bearer pays the EP")
@app_commands.describe(character="Its bearer, if not your own character")
@app_commands.autocomplete(character=character_names("see", GAME))
async def trigger(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    who = await finding.find(context, character, "see", GAME)
    await begin(interaction, context, Trigger(who.id), [who])


@group.command(description="What it takes to make a magic item, ammunition, a potion or a candle")
@app_commands.describe(
    what="What to make",
    spell="The Torata spell in it",
    tier="By default its lowest",
    minutes="How long a candle burns",
    character=CHARACTER,
)
@app_commands.choices(
    what=choices({ware: ware.title() for ware in ("item", "ammunition", "potion", "candle")})
)
@app_commands.autocomplete(spell=from_list(lambda: USES), character=mine)
async def craft(
    interaction: Interaction,
    what: str,
    spell: Name,
    tier: Tier | None = None,
    minutes: app_commands.Range[int, 1, 100_000] = CANDLE_MINUTES,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor_or_nobody(context, character)
    await begin(
        interaction, context, Craft(who.id, cast(Ware, what), spell, tier or 0, minutes), [who]
    )
