"""`/2d6 cast`, `instant` and `learn`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from discord import app_commands

from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import Autocomplete, containing, from_sheet, suggester
from bot.chat.twod6.group import (
    CHARACTER,
    MODIFIER,
    VALUES,
    Level,
    Modifier,
    Name,
    actor,
    actor_or_nobody,
    anyone,
    choices,
    group,
    ids,
    mine,
    several,
    stand_in,
)
from bot.core.markup import tidy_name
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6.advancement import Learn
from bot.games.twod6.casting import Twist
from bot.games.twod6.design import Affects
from bot.games.twod6.instant import InstantCast, first_design, schools
from bot.games.twod6.lingering import ward_on
from bot.games.twod6.magic import KESSHO
from bot.games.twod6.sample import SampleCast
from bot.games.twod6.spellbook import (
    casts_freely,
    known_names,
    listed_names,
    spell_meant,
    system_of,
)
from bot.games.twod6.torata import TorataCast
from bot.games.twod6.working import GAME
from bot.play.characters import finding, lookups
from bot.play.context import Context
from bot.play.rolls.effort import Together
from bot.rules.procedures.scene import Step
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL
from bot.store import sheets

TARGETS = "One or several: Ogre, Goblin 2"
_TWISTS = {
    "willing": "The target is willing",
    "silk": "The target wears silk on the head",
    "salt": "The caster is doused in salt",
    "unlikely": "The illusion is hard to believe",
    "undo": "Undo this same spell on the target",
}


def _house_system(context: Context) -> str:
    return GAME.rule(context.house_rules, "magic")


def _spell_names(*, learning: bool) -> Autocomplete:
    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[str]:
        caster = await actor_or_nobody(context, interaction.namespace.character)
        house = _house_system(context)
        if learning:
            own = [e.name for e in caster.sheet.all(SPELL) if system_of(e, house) != "instant"]
        else:
            own = known_names(caster, house)
        listed = listed_names(house, uses=not learning)
        return containing(typed, own + listed * (learning or casts_freely(caster) or not own))

    return suggester(suggest)


@suggester
async def _sources(context: Context, interaction: Interaction, typed: str) -> list[str]:
    others = [choice.value for choice in await anyone(interaction, typed)]
    return containing(typed, [KESSHO]) + others


def _saved(character: Character) -> list[str]:
    return [e.name for e in character.sheet.all(SPELL) if system_of(e, "") == "instant"]


async def _targets(context: Context, typed: str, against: int | None) -> list[Character]:
    """With `against`, a name that no sheet has is someone without one, who dodges with that."""
    if against is None:
        return await several(context, typed, "target")
    with suppress(Refusal):
        if found := await several(context, typed, "target"):
            return found
    return [stand_in(typed or "the target", f"Athletics {against}", 2)]


async def _warders(context: Context, thing: str) -> list[Character]:
    """Those of the party, and of this channel's NPCs, who keep a Ward on the thing."""
    if not thing:
        return []
    npcs = [
        each for each in await sheets.npcs(context.reader) if each.home == context.caller.parent
    ]
    found, together = [], Together()
    for sheet in await lookups.party(context) + npcs:
        if sheet.game == GAME.key:
            character = await finding.load(context, sheet.id, "target")
            found += [together.add(character)] if ward_on(character, thing) else []
    return found


def _refuse_unused(kind: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise Refusal(f"That `{name}` does nothing for {kind} spell, so leave it out.")


@group.command(name="cast", description="Cast a spell of any of the three systems")
@app_commands.describe(
    spell="One that you have learned or saved",
    target=TARGETS,
    level="Its level or tier",
    detail="The object or intent; the spell to dispel; a pact's spells, such as 3x Enchantment 1",
    twist="Something out of the ordinary",
    source="Who else pays: Kesshō, a circle of casters, or the victim of blood magic",
    modifier=MODIFIER,
    character=CHARACTER,
    values=VALUES,
    against="For a target without a sheet: its Resolve or Athletics, or a spell's tier + WIL",
)
@app_commands.choices(twist=choices(_TWISTS))
@app_commands.autocomplete(
    spell=_spell_names(learning=False), target=anyone, source=_sources, character=mine
)
async def cast_spell(
    interaction: Interaction,
    spell: Name,
    target: str = "",
    level: Level | None = None,
    detail: app_commands.Range[str, 1, 150] = "",
    twist: str = "",
    source: str = "",
    modifier: Modifier = 0,
    character: str | None = None,
    values: str = "",
    against: Modifier | None = None,
) -> None:
    context = await context_of(interaction)
    caster = await actor(context, character, values, "values")
    own_invention = casts_freely(caster) and bool(level)
    meant = spell_meant(caster, tidy_name(spell), _house_system(context), new=own_invention)
    targets = await _targets(context, target, against)
    from_stone = name_key(source) == name_key(KESSHO)
    others: Sequence[Character] = ()
    step: Step
    if meant.system == "torata":
        circle = [] if from_stone else await several(context, source, "see")
        warders = await _warders(context, tidy_name(detail)) if meant.name.startswith("Hex") else []
        others = [*circle, *warders]
        step = TorataCast(
            caster.id,
            meant.name,
            level or 0,
            ids(targets),
            tidy_name(detail),
            cast(Twist, twist),
            modifier,
            against,
            ids(circle),
            from_stone,
            warders=ids(warders),
        )
    elif meant.system == "sample":
        _refuse_unused("a sample", twist=twist not in ("", "salt"), source=from_stone)
        others = [await finding.find(context, source, "target", GAME)] if source.strip() else []
        victim = others[0].id if others else 0
        step = SampleCast(
            caster.id, meant.name, level or 0, ids(targets), victim, modifier, twist == "salt"
        )
    else:
        _refuse_unused("an instant", twist=twist not in ("", "salt"), source=source, level=level)
        design = first_design(caster, meant.name, "", None, len(targets))
        saved = caster.sheet.entry(SPELL, meant.name) is not None
        step = InstantCast(
            caster.id, design, meant.name, ids(targets), modifier, twist == "salt", at_once=saved
        )
    await begin(interaction, context, step, [caster, *targets, *others])


@group.command(description="Build a spell from the five tables, then cast or save it")
@app_commands.describe(
    target=TARGETS,
    name="A name to save it under, or a saved spell to change",
    school="By default your best; one that you lack adds 5 to the DC",
    affects="HP, unless you choose otherwise",
    modifier=MODIFIER,
    character=CHARACTER,
    values=VALUES,
)
@app_commands.choices(
    affects=choices(
        {"HP": "HP", "EP": "EP", "weapon": "Enchants a weapon", "armour": "Enchants armour"}
    )
)
@app_commands.autocomplete(
    target=anyone, name=from_sheet(_saved), school=from_sheet(schools), character=mine
)
async def instant(
    interaction: Interaction,
    target: str = "",
    name: Name = "",
    school: Name = "",
    affects: str | None = None,
    modifier: Modifier = 0,
    character: str | None = None,
    values: str = "",
) -> None:
    context = await context_of(interaction)
    caster = await actor(context, character, values, "values")
    targets = await several(context, target, "target")
    name = tidy_name(name)
    design = first_design(
        caster, name, tidy_name(school), cast(Affects | None, affects), len(targets)
    )
    step = InstantCast(caster.id, design, name, ids(targets), modifier)
    await begin(interaction, context, step, [caster, *targets])


@group.command(description="Learn a spell, or more of one, for XP")
@app_commands.describe(
    spell="A listed spell, or a name for a sample spell of your own",
    level="The level or tier to reach; by default the next",
    free="It is paid for already",
    ritual="A sample spell that takes an hour or more",
    character=CHARACTER,
)
@app_commands.autocomplete(spell=_spell_names(learning=True), character=mine)
async def learn(
    interaction: Interaction,
    spell: Name,
    level: Level | None = None,
    free: bool = False,
    ritual: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character)
    await begin(
        interaction, context, Learn(who.id, tidy_name(spell), level or 0, free, ritual), [who]
    )
