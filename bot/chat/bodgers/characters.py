"""`/bodgers`: making a character, and their advancement."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.chat.bodgers.group import (
    WHO,
    Name,
    choices,
    group,
    own_names,
    sheet_of,
    skill_names,
    someone,
    target_names,
)
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names
from bot.games.bodgers.advancement import Award, Increase, Research, Train
from bot.games.bodgers.conversion import Convert
from bot.games.bodgers.creation import Create
from bot.games.bodgers.improving import Improve
from bot.games.bodgers.rolls import BODGERS
from bot.games.bodgers.tables import TABLES
from bot.play.characters import finding

Weeks = Range[int, 1, 104]
_SEVERAL = character_names("see", BODGERS, several=True)


@group.command(description="Roll a new character")
@app_commands.describe(
    name="Their name",
    sex="For its stat bonuses",
    station="For its stat bonuses",
    age="30 improvement points a year past 14",
    initiate="Joins a cult at 14",
    template="Instead of an age",
)
@app_commands.choices(template=choices(list(TABLES.templates)))
async def create(
    interaction: Interaction,
    name: str,
    sex: Literal["man", "woman"] | None = None,
    station: Literal["commoner", "noble", "priest", "shaman", "wizard"] | None = None,
    age: Range[float, 0, 120] = 0,
    initiate: bool = False,
    template: str = "",
) -> None:
    step = Create(name, sex or "", station or "", template, age, initiate)
    await begin(interaction, await context_of(interaction), step)


@group.command(description="Make a character from RuneQuest numbers")
@app_commands.describe(
    name="Their name",
    values="STR 13, CON 11, …, Dodge 45, Sword attack 70, Sword parry 50",
    spells="Bladesharp 4, Heal 2",
    npc="Make a hidden NPC",
)
async def convert(
    interaction: Interaction, name: str, values: str, spells: str = "", npc: bool = False
) -> None:
    await begin(interaction, await context_of(interaction), Convert(name, values, spells, npc))


@group.command(description="Spend improvement points")
@app_commands.describe(
    skills="Levels to reach: Sword 5, STR 7",
    spells="Bladesharp 2, Heal",
    bank="Put just this many into one skill",
    half_price="The cult needs these spells",
    character=WHO,
)
@app_commands.autocomplete(character=own_names)
async def improve(
    interaction: Interaction,
    skills: str = "",
    spells: str = "",
    bank: Range[int, 1, 1000] | None = None,
    half_price: bool = False,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await sheet_of(context, character)
    await begin(interaction, context, Improve(who.id, skills, spells, bank or 0, half_price), [who])


@group.command(description="GM: give experience checks")
@app_commands.describe(
    character="One or several", skill="Leave out to let the player choose", count="How many"
)
@app_commands.autocomplete(character=_SEVERAL, skill=skill_names)
async def award(
    interaction: Interaction, character: str, skill: Name = "", count: Range[int, 1, 20] = 1
) -> None:
    context = await context_of(interaction)
    context.require_gm("Awarding experience")
    found = await finding.find_several(context, character, "change", BODGERS)
    await begin(interaction, context, Award(tuple(each.id for each in found), skill, count), found)


@group.command(description="Roll your experience checks")
@app_commands.describe(skill="Where your free checks go", count="How many of them", character=WHO)
@app_commands.autocomplete(character=own_names, skill=skill_names)
async def increase(
    interaction: Interaction,
    skill: Name = "",
    count: Range[int, 1, 100] | None = None,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await sheet_of(context, character)
    await begin(interaction, context, Increase(who.id, skill, count or 0), [who])


@group.command(description="Study a skill or stat alone")
@app_commands.describe(skill="Or a stat", weeks="How long", character=WHO)
@app_commands.autocomplete(character=own_names, skill=skill_names)
async def research(
    interaction: Interaction, skill: Name, weeks: Weeks = 1, character: str | None = None
) -> None:
    context = await context_of(interaction)
    who = await sheet_of(context, character)
    await begin(interaction, context, Research(who.id, skill, weeks), [who])


@group.command(description="Learn from a teacher")
@app_commands.describe(
    skill="Or a stat",
    teacher="A character, or their Teach",
    weeks="How long",
    pupils="One or several, if not just you",
)
@app_commands.autocomplete(skill=skill_names, teacher=target_names, pupils=_SEVERAL)
async def train(
    interaction: Interaction, skill: Name, teacher: str, weeks: Weeks = 1, pupils: str | None = None
) -> None:
    context = await context_of(interaction)
    master = await someone(context, teacher, "target", "Teach", name="A teacher")
    found = await finding.find_several(context, pupils, "see", BODGERS)
    step = Train(master.id, tuple(each.id for each in found), skill, weeks)
    await begin(interaction, context, step, [master, *found])
