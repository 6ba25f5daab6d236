"""A RuneQuest character's numbers as a BODGERS sheet."""

import re
from typing import Annotated

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.creation import DERIVED, drafted, rolled_stat, tell_levels, value
from bot.games.bodgers.advancement.improving import level_of
from bot.games.bodgers.advancement.progress import can_improve
from bot.games.bodgers.magic.memory import learned
from bot.games.bodgers.magic.spells import spell_called
from bot.games.bodgers.tables import STATS, TABLES
from bot.games.bodgers.values import divided
from bot.rules.actions import Parameter, action
from bot.rules.gear import is_called
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from bot.sheets.pairs import read_pairs
from bot.sheets.sheet import RESTS, TRACK, Entry

_HALVED = ("APP", "DEX", "CON", "SIZ", "STR", "INT", "POW")
# The RuneQuest skills that are averaged into one stat or skill.
_FROM_SKILLS = {
    "VOI": ("sing",),
    "HEAR": ("listen",),
    "SEE": ("scan", "search"),
    "TSM": ("taste analysis", "taste", "smell"),
    "Stealth": ("hide", "sneak"),
}
_RENAMED = {"intelligence": "INT"}
_WEAPON = re.compile(r"(.+?)\W+(attack|parry)\W*", re.IGNORECASE)
_STORE = re.compile(r"(mp|magic point) (store|storage|matrix|crystal)\b")


def _tenth(percents: list[int]) -> int:
    return divided(sum(percents), 10 * len(percents)) if percents else 0


def _read(line: str, blank: Character) -> dict[str, int]:
    """The typed numbers, under BODGERS' names. Skills that will be merged keep their own."""
    merging = {skill for skills in _FROM_SKILLS.values() for skill in skills} | {"dodge"}
    given: dict[str, int] = {}
    for pair in read_pairs(line.replace("%", " ")):
        key = name_key(pair.name)
        name = _RENAMED.get(key) or blank.vocabulary.exact(pair.name) or pair.name
        name = key if key in merging else name.title() if name.islower() else name
        if not pair.value:
            raise Refusal("{name:code} needs its RuneQuest number, as in `Climb 55`.", name=pair)
        if any(name_key(name) == name_key(each) for each in given):
            raise Refusal("{name:code} is given twice.", name=pair)
        given[name] = level_of(pair, 1000)
    if missing := [stat for stat in _HALVED if stat not in given]:
        raise Refusal("Give the RuneQuest {it:code and} too, as in `STR 13, CON 11`.", it=missing)
    return given


def _skills(given: dict[str, int], dodge: list[int]) -> dict[str, int]:
    """Turn percentages into levels, averaging an attack with its parry, or else with Dodge."""
    skills: dict[str, int] = {}
    weapons: dict[str, tuple[str, dict[str, int]]] = {}
    for name, percent in given.items():
        if found := _WEAPON.fullmatch(name):
            weapons.setdefault(name_key(found[1]), (found[1], {}))[1][found[2].lower()] = percent
        else:
            skills[name] = _tenth([percent])
    for name, uses in weapons.values():
        lone_attack = "parry" not in uses and not is_called(name, TABLES.words["missile"])
        skills[name] = _tenth([*uses.values(), *dodge * lone_attack])
    return skills


def _spells(line: str, who: Character) -> list[Entry]:
    entries = []
    for pair in read_pairs(line):
        named, points = spell_called(pair.name, who), level_of(pair)
        if named.spell.points or named.spell.school == "sorcery":
            points = 0
        elif named.spell.school == "spirit":
            points = divided(points, 2)
        entries.append(learned(who, named, points))
    return entries


@action("Make a character from RuneQuest numbers")
def convert(
    scene: Scene,
    *,
    name: Annotated[str, Parameter("Their name")],
    values: Annotated[
        str, Parameter("STR 13, CON 11, …, Dodge 45, Sword attack 70, Sword parry 50")
    ],
    spells: Annotated[str, Parameter("Bladesharp 4, Heal 2")] = "",
    npc: Annotated[bool, Parameter("Make a hidden NPC")] = False,
) -> None:
    blank = drafted(name, [])
    given, magic = _read(values, blank), _spells(spells, blank)
    dodge = [given.pop("dodge")] if "dodge" in given else []
    merged = {
        into: [given.pop(skill) for skill in (*skills, into) if skill in given]
        for into, skills in _FROM_SKILLS.items()
    }
    merged["TSM"] = sorted(merged["TSM"])[-1:]  # Taste or smell, whichever is better.
    stats = {stat: divided(given.pop(stat), 2) for stat in _HALVED}
    stats["DEX"] = max(stats["DEX"], _tenth(dodge))
    rolled = {stat: rolled_stat(scene, stat)[0] for stat in STATS if stat not in stats}
    stats |= {stat: max(low, _tenth(merged.get(stat, []))) for stat, low in rolled.items()}

    kept = [value("Armour", given.pop("Armour"))] if "Armour" in given else []
    for store in [each for each in given if _STORE.match(name_key(each))]:
        kept += [value(store, divided(given.pop(store), 2)), Entry(TRACK, store, data={RESTS: 1})]
    dropped = [each for each in given if each in STATS or not can_improve(blank, each)]
    skills = _skills({k: v for k, v in given.items() if k not in dropped}, dodge)
    skills |= {"Stealth": _tenth(merged["Stealth"])} if merged["Stealth"] else {}
    who = drafted(name, [value(*each) for each in (stats | skills).items()] + kept + magic, npc=npc)

    tell_levels(scene, {stat: stats[stat] for stat in STATS})
    tell_levels(scene, {each: who.whole(each) for each in DERIVED})
    tell_levels(scene, skills)
    tell_levels(scene, {spell.name: spell.amount for spell in magic})
    dice = [f"{stat} {level}" for stat, level in rolled.items()]
    scene.say("-# Rolled {dice}; a higher skill takes its place.", dice=dice)
    if dropped:
        scene.say("-# Worked out anew: {names}.", names=dropped)
    scene.say("-# Add weapons and armour with `/item`.")
    scene.title("**{who}**, from RuneQuest", who=who)
    scene.creates, scene.private = who.sheet, npc
