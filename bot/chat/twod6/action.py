"""`/2d6 check`, `difficulties` and `attack`."""

from typing import cast

from discord import app_commands

from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, from_list, from_sheet
from bot.chat.twod6.group import (
    CHARACTER,
    MODIFIER,
    Modifier,
    Name,
    actor,
    choices,
    group,
    mine,
    stand_in,
)
from bot.core.markup import tidy_name
from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.attack import MANOEUVRE_COST, MANOEUVRES, UNARMED, Attack
from bot.games.twod6.checks import Difficulties, Manner, SkillCheck
from bot.games.twod6.difficulties import TABLE
from bot.games.twod6.working import GAME, subjects
from bot.play.characters import finding
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

_TWICE = {"better": "Roll twice, keep the better", "worse": "Roll twice, keep the worse"}


def abilities(character: Character, roles: tuple[str, ...] = ("stat", "skill")) -> list[str]:
    names = character.vocabulary.every_name
    found = [name for name in names if character.role(name) in roles]
    return sorted(
        found, key=lambda name: (character.role(name) == "stat", not character.is_set(name))
    )


def _helpful_items(character: Character) -> list[str]:
    return [item.name for item in character.sheet.all(ITEM) if item.number("bonus")]


def _weapons(character: Character) -> list[str]:
    items = [*gear.weapons(character), *character.sheet.all(ITEM)]
    return [item.name for item in items] + [UNARMED]


def _combat_skills(character: Character) -> list[str]:
    return ["Melee", "Ranged", *subjects(character, "Melee"), *subjects(character, "Ranged")]


@group.command(description="Roll 2d6 + stat + skill + item against a difficulty")
@app_commands.describe(
    skill="A skill or stat",
    dc="A difficulty such as Challenging, or a number",
    modifier="For the situation; it does not move the DC",
    item="An item whose bonus helps",
    stat="In place of the skill's usual stat",
    dice="Take 7, or roll twice",
    character=CHARACTER,
    bonus="Without a sheet: stat + skill + item",
)
@app_commands.choices(dice=choices({"take 7": "Take 7", **_TWICE}))
@app_commands.autocomplete(
    skill=from_sheet(abilities),
    dc=from_list(lambda: TABLE),
    item=from_sheet(_helpful_items),
    stat=from_sheet(lambda character: abilities(character, ("stat",))),
    character=mine,
)
async def check(
    interaction: Interaction,
    skill: Name = "",
    dc: Name = "",
    modifier: Modifier = 0,
    item: Name = "",
    stat: Name = "",
    dice: str = "",
    character: str | None = None,
    bonus: Modifier | None = None,
) -> None:
    context = await context_of(interaction)
    if bonus is None or character:
        who = await actor(context, character, hint="bonus")
    else:
        who = stand_in(context.caller.name)
    step = SkillCheck(who.id, tidy_name(skill), stat, item, dc, modifier, cast(Manner, dice), bonus)
    await begin(interaction, context, step, [who])


@group.command(description="The table of difficulties, with the chance of each")
@app_commands.describe(bonus="Your stat + skill + item, to see only your own DCs")
async def difficulties(interaction: Interaction, bonus: Modifier | None = None) -> None:
    await begin(interaction, await context_of(interaction), Difficulties(bonus))


@group.command(description="Attack in melee or at range, and work out the damage")
@app_commands.describe(
    target="Who is attacked",
    weapon="By default the first on the sheet, melee before ranged",
    skill="Melee or Ranged; by default the weapon decides",
    modifier=MODIFIER,
    manoeuvre=f"Trade {MANOEUVRE_COST} damage for it",
    dice="Roll twice",
    damage="Extra damage on a hit",
    character=CHARACTER,
    values="Without a sheet: your numbers, such as AGI 2, STR 1, Melee 1",
    target_values="For a target without a sheet: such as MOV 1, Armour 2",
)
@app_commands.choices(
    manoeuvre=choices({name: name.title() for name in MANOEUVRES}), dice=choices(_TWICE)
)
@app_commands.autocomplete(
    target=character_names("target", GAME),
    weapon=from_sheet(_weapons),
    skill=from_sheet(_combat_skills),
    character=mine,
)
async def attack(
    interaction: Interaction,
    target: str,
    weapon: Name = "",
    skill: Name = "",
    modifier: Modifier = 0,
    manoeuvre: str = "",
    dice: str = "",
    damage: Modifier = 0,
    character: str | None = None,
    values: str = "",
    target_values: str = "",
) -> None:
    context = await context_of(interaction)
    attacker = await actor(context, character, values, "values")
    if target_values.strip():
        defender = stand_in(target, target_values, 2)
    else:
        try:
            defender = await finding.find(context, target, "target", GAME)
        except Refusal as refusal:
            raise Refusal(f"{refusal} For someone without a sheet, add `target_values`.") from None
    step = Attack(
        attacker.id, defender.id, tidy_name(weapon), skill, modifier, damage, manoeuvre, dice
    )
    await begin(interaction, context, step, [attacker, defender])
