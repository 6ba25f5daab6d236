"""Asking once for what an item lacks, since the text's tables of weapons and armour are lost.

A step asks before it rolls, because it is run again when the answer comes. A value on the sheet,
such as a quick NPC's `Armour`, speaks for all gear of its sort.
"""

from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.games.bodgers import weapons
from bot.games.bodgers.tables import TABLES
from bot.games.bodgers.weapons import COMBAT, Weapon
from bot.rules import gear
from bot.rules.procedures.lines import MOST_OPTIONS
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

_NUMBERS = gear.numbers(0, 20)
_DAMAGES = {**gear.numbers(0, 15), **gear.numbers(-4, -1)}
_RANGES: gear.Choices = {
    metres: msg("{metres} m", metres=metres) for metres in (5, 10, 15, 20, 25, 30, 40, 50, 75, 100)
}


def about_weapon(who: Character, weapon: Weapon) -> None:
    """Ask for a weapon's skill if none fits. If it has no damage, ask for its parry and that."""
    item = weapon.item
    if item is None:
        return
    if not (who.is_set(weapon.skill) or who.is_set(COMBAT)):
        _about_skill(who, weapon, item)
    if who.is_set("Damage") or weapon.has_damage:
        return
    if weapon.kind == "held" and not who.is_set("Parry"):
        _about_parry(who, item)
    question = msg("What does {who}'s {item} add to damage?", who=who, item=item)
    gear.needed(who, item, "damage", question, _DAMAGES)


def _about_skill(who: Character, weapon: Weapon, item: Entry) -> None:
    if skills := weapons.possible_skills(who, weapon)[: MOST_OPTIONS - 1]:
        choices: dict[int | str, Text] = {skill: skill for skill in skills}
        choices[item.name] = msg("None of these: untrained")
        question = msg("Which skill does {who} use with {item}?", who=who, item=item)
        gear.needed(who, item, "skill", question, choices)


def _about_parry(who: Character, item: Entry) -> None:
    question = msg("How much damage does {who}'s {item} stop in a parry?", who=who, item=item)
    gear.needed(who, item, "parry", question, _NUMBERS)


def about_range(who: Character, weapon: Weapon) -> None:
    if weapon.item:
        question = msg("How many metres give {who}'s {item} each −1?", who=who, item=weapon)
        gear.needed(who, weapon.item, "range", question, _RANGES)


def about_shields(who: Character) -> None:
    for each in [] if who.is_set("Parry") else weapons.ready_weapons(who):
        if each.kind == "shield" and each.item:
            _about_parry(who, each.item)


def _unrated_armour(who: Character) -> list[Entry]:
    words = TABLES.words
    return [
        item
        for item in ([] if who.is_set("Armour") else gear.in_use(who))
        if {"armour", "damage", "parry"}.isdisjoint(item.data)
        if gear.is_called(item.name, words["armour"])
        or name_key(item.name) in words["armour_alone"]
    ]


def about_armour(who: Character) -> None:
    for item in _unrated_armour(who):
        question = msg("How much damage does {who}'s {item} stop?", who=who, item=item)
        gear.needed(who, item, "armour", question, _NUMBERS)


def note_armour(scene: Scene, who: Character) -> None:
    """Point out armour that has no number, where a blow has landed too late to ask."""
    for item in _unrated_armour(who)[:1]:
        how = who.command("item", name=item.name, properties="armour 2")
        line = msg("-# {item} has no `armour` yet, so it stops 0: {how}.", item=item, how=how)
        scene.say(line, about=who)
