"""A check, and the table of difficulties as one roller reads it."""

import re
from functools import partial
from math import floor
from typing import Annotated

from bot.core.message import Text, msg, term
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.dice.notation.syntax import Name
from bot.games.twod6 import difficulties, rolls
from bot.games.twod6.difficulties import TABLE, bonus_of, column_for
from bot.games.twod6.game import GAME
from bot.games.twod6.options import TWICE, abilities, actor, naming
from bot.rules import gear
from bot.rules.actions import Numeric, Pick, Sheetless, action
from bot.rules.checks import Part
from bot.rules.planning.binding import is_new_name
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character

_DC = re.compile(r"(?:vs\.? *)?(?:dc *)?(?:([-+]?[0-9]{1,4})|([^@]+?)(?: *@ *\+?([0-9]))?)", re.I)


def _helpful_items(who: Character) -> list[str]:
    return [item.name for item in gear.in_use(who) if item.number("bonus")]


@action("Roll 2d6 + stat + skill + item against a difficulty")
def check(
    scene: Scene,
    *,
    skill: Annotated[str, naming(term("A skill or stat"), abilities)] = "",
    dc: Annotated[
        str, naming(term("A difficulty such as Challenging, or a number"), lambda _: TABLE)
    ] = "",
    modifier: Annotated[int, Numeric("For the situation; it does not move the DC", -99, 99)] = 0,
    item: Annotated[str, naming(term("An item whose bonus helps"), _helpful_items)] = "",
    stat: Annotated[
        str, naming(term("In place of the skill's usual stat"), partial(abilities, roles=("stat",)))
    ] = "",
    dice: Annotated[str, Pick("Take 7, or roll twice", {"take 7": msg("Take 7"), **TWICE})] = "",
    character: Annotated[Character, actor(Sheetless("bonus", sheet_first=True))],
    bonus: Annotated[int | None, Numeric("Without a sheet: stat + skill + item", -99, 99)] = None,
) -> None:
    label: Text = skill
    parts: list[Part] = [bonus or 0]
    if bonus is None:
        label, stat, skill = _rolled(scene, character, stat, skill)
        helps, item_bonus = _help_from(character, item)
        parts = [stat, skill, helps]
        bonus = floor(bonus_of(rolls.two_dice(scene, character, stat, skill).node)) + item_bonus
    elif stat or item:
        raise Refusal("`bonus` is stat, skill and item together, so leave out the others.")
    else:
        GAME.require_able(character)
    scene.title("**{who}** makes a check", who=character)
    if label:
        scene.subtitle("**{who}** · {skill}", who=character, skill=label)
    first = rolls.TAKE_SEVEN if dice == "take 7" else rolls.TWO_DICE
    target = _target(dc, column_for(bonus, scene.rule(GAME, "difficulty"))) if dc else None
    result = scene.attempt(character, first, *parts, modifier, vs=target, options=rolls.twice(dice))
    notes = [*scene.show(result).check.left.notes]
    if skill in parts and not stat and character.role(skill) == "skill":
        notes.append(rolls.without_stat(skill))
    for note in notes:
        scene.say("-# {note}", note=note)


def _rolled(scene: Scene, who: Character, stat: str, skill: str) -> tuple[Text, str, str]:
    """A label for the check, and the proper names of its stat and skill."""
    if not skill and not stat:
        raise Refusal("Name a `skill` or a stat to roll, or give your whole `bonus`.")
    untrained = bool(stat and skill) and is_new_name(scene.scope(who), Name(skill))
    skill = _ability(scene, who, skill) if skill and not untrained else skill
    stat = stat and _ability(scene, who, stat)
    if stat and who.role(skill) == "stat":
        raise Refusal("{skill:code} is a stat already, so leave out `stat`.", skill=skill)
    if stat and who.role(stat) != "stat":
        raise Refusal("{stat:code} is not a stat. Give it as `skill`.", stat=stat)
    label = msg("{skill}, untrained", skill=skill) if untrained else skill or stat
    # A speciality that is on the sheet is left for the planner, as in any roll.
    rolled = skill if who.is_set(skill) else rolls.better_skill(who, skill)
    return label, stat or who.governing_stat(skill), rolled


def _ability(scene: Scene, who: Character, typed: str) -> str:
    try:
        name = who.proper(typed)
    except Refusal as refusal:
        hint = msg("To try it untrained, give its `stat`.")
        raise refusal.plus(hint if is_new_name(scene.scope(who), Name(typed)) else None) from None
    if who.role(name) not in ("stat", "skill"):
        raise Refusal("{name:code} is not a stat or skill.", name=name)
    return name


def _help_from(who: Character, typed: str) -> tuple[Part, int]:
    """An item's part in the roll, and its bonus."""
    if not typed:
        return 0, 0
    item = gear.ready(who, typed)
    if not (bonus := gear.whole(who, item, "bonus")):
        how = who.command("item", name=item.name, properties="bonus 1")
        raise Refusal("{item:code} gives no bonus. Give it one with {how}.", item=item, how=how)
    return rolls.item_part(who, item), bonus


def _target(dc: str, column: int) -> int | Name:
    """A number, or a named difficulty in the column that it gives or else in this one."""
    found = _DC.fullmatch(make_plain(dc).strip())
    if found is None:
        raise Refusal("{dc:code} is not a DC. Give a number, or a name such as `Easy`.", dc=dc)
    if found[1]:
        return int(found[1])
    return Name(difficulties.row_called(found[2]), column=int(found[3] or column))


@action("The table of difficulties, with the chance of each", name="difficulties")
def show_difficulties(
    scene: Scene,
    *,
    bonus: Annotated[
        int | None, Numeric("Your stat + skill + item, to see only your own DCs", -99, 99)
    ] = None,
) -> None:
    rule = scene.rule(GAME, "difficulty")
    if bonus is None:
        scene.title("**Difficulties**, by stat + skill + item")
        scene.announce("{table:raw}", table=difficulties.table_text())
        if rule != "bonus":
            scene.announce("-# This table always reads the +{column} column.", column=rule)
        return
    at = column_for(bonus, rule)
    scene.title("**Difficulties** for {roll:code}, at +{column}", roll=f"2d6{bonus:+}", column=at)
    for name, row in TABLE.items():
        chance = difficulties.chance_to_reach(row[at] - bonus)
        scene.announce("{name} · DC **{dc}** · {chance:%}", name=name, dc=row[at], chance=chance)
