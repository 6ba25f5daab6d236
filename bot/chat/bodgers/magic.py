"""`/bodgers`: spells and rituals."""

from contextlib import suppress
from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.chat.bodgers.group import (
    WHO,
    WHO_OR_NUMBERS,
    Name,
    actor,
    group,
    other,
    own_names,
    sheet_of,
    someone,
    target_names,
)
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import containing, entry_names, from_list, from_sheet, suggester
from bot.core.refusal import Refusal
from bot.games.bodgers.casting import Cast
from bot.games.bodgers.checks import typed_names
from bot.games.bodgers.memory import Learn
from bot.games.bodgers.rituals import GRIMOIRE, Kind, Ritual, Study, skill_for
from bot.games.bodgers.spells import MOST_POINTS, SPELLS, castable
from bot.play.characters import finding
from bot.play.context import Context
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, SPELL
from bot.store import sheets

Points = Range[int, 1, MOST_POINTS]
Extra = Range[int, 0, MOST_POINTS]
_BOOK = "An NPC with a Grimoire value, or a level"


@suggester
async def spell_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    """The caster's own, or for anyone else all of them. Sorcerers list several."""
    names = [spell.title for spell in SPELLS.values() if spell.school != "ritual"]
    with suppress(Refusal):
        who = await finding.find(context, interaction.namespace.character, "see")
        names = castable(who) + names * who.sheet.npc
    done, comma, last = typed.rpartition(",")
    return [f"{done}, {name}" if comma else name for name in containing(last, names)]


@group.command(description="Cast a spell")
@app_commands.describe(
    spell="Sorcerers may list several",
    target="A character or a POW, if not yourself",
    points="Or intensity",
    on="The weapon, wound or spell that it is for",
    duration="Sorcery: points of Duration",
    range="Sorcery: points of Range",
    disturbed="Roll to concentrate; assumed in a /fight",
    damage="Taken while casting",
    resisted="If not as usual for the spell",
    store="Pay from a store of MP",
    late="Regenerate: over 10 minutes after the wound",
    character=WHO_OR_NUMBERS,
)
@app_commands.autocomplete(
    spell=spell_names,
    target=target_names,
    on=entry_names(ITEM, "target"),
    store=from_sheet(lambda who: [name for name in who.track_names() if name != "HP"]),
    character=own_names,
)
async def cast(
    interaction: Interaction,
    spell: Name,
    target: str | None = None,
    points: Points | None = None,
    on: Range[str, 1, 60] = "",
    duration: Extra = 0,
    range: Extra = 0,
    disturbed: bool | None = None,
    damage: Range[int, 0, 1000] = 0,
    resisted: bool | None = None,
    store: Name = "",
    late: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, "POW")
    whom = await other(context, target, "POW", "Target") if target else who
    if disturbed is None:
        fighting = await sheets.fighting_in(context.reader, context.caller.channel)
        disturbed = any(sheet.id == who.id for sheet in fighting)
    step = Cast(
        who.id, whom.id, typed_names(spell), points or 0, duration, range, on, disturbed, damage,
        resisted, store, late,
    )  # fmt: skip
    await begin(interaction, context, step, [who, whom])


@group.command(description="Put a spell in memory, or forget one")
@app_commands.describe(spell="Or a ritual", points="In all", forget="To make room", character=WHO)
@app_commands.autocomplete(
    spell=from_list(lambda: [spell.title for spell in SPELLS.values() if not spell.use_of]),
    forget=entry_names(SPELL),
    character=own_names,
)
async def learn(
    interaction: Interaction,
    spell: Name = "",
    points: Points | None = None,
    forget: Name = "",
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await sheet_of(context, character)
    await begin(interaction, context, Learn(who.id, spell, points or 0, forget), [who])


@group.command(description="Perform a ceremony, enchantment or summoning")
@app_commands.describe(
    kind="Which",
    points="POW to spend, or MP to summon",
    on="The item, spell or species",
    target="Who is enchanted or summoned, or their POW",
    ceremony="The bonus to work for",
    grimoire=_BOOK,
    size="SIZ of the item to armour",
    conditions="1 more POW",
    area="Metres across; 1 POW each",
    character=WHO_OR_NUMBERS,
)
@app_commands.autocomplete(target=target_names, grimoire=target_names, character=own_names)
async def ritual(
    interaction: Interaction,
    kind: Kind,
    points: Range[int, 1, 1000] = 1,
    on: Range[str, 1, 60] = "",
    target: str | None = None,
    ceremony: Extra = 0,
    grimoire: str | None = None,
    size: Range[int, 1, 1000] = 1,
    conditions: bool = False,
    area: Extra = 0,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character, skill_for(kind))
    whom = await other(context, target, "POW", "The creature") if target else who
    books = [await _book(context, grimoire)] if grimoire else []
    book = books[0].id if books else 0
    step = Ritual(who.id, kind, whom.id, points, on, size, ceremony, book, conditions, area)
    await begin(interaction, context, step, [who, whom, *books])


async def _book(context: Context, typed: str) -> Character:
    return await someone(context, typed, "target", GRIMOIRE, name="Grimoire", number=3)


@group.command(name="grimoire", description="Judge how good a grimoire is, with a secret roll")
@app_commands.describe(book=_BOOK, skill="If not Enchantment", character=WHO_OR_NUMBERS)
@app_commands.autocomplete(book=target_names, character=own_names)
async def study(
    interaction: Interaction,
    book: str,
    skill: Literal["Enchantment", "Summoning", "Ceremony"] = "Enchantment",
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who, found = await actor(context, character, skill), await _book(context, book)
    step = Study(who.id, found.id, skill)
    await begin(interaction, context, step, [who, found], secret_options=found.id < 0)
