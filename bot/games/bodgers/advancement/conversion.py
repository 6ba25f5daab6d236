"""A RuneQuest character's numbers as a BODGERS sheet."""

import re
from typing import Annotated

from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.creation import DERIVED, drafted, rolled_stat, tell_levels, value
from bot.games.bodgers.advancement.improving import level_of
from bot.games.bodgers.advancement.progress import can_improve
from bot.games.bodgers.magic.memory import learnable, learned
from bot.games.bodgers.magic.spells import recognised, spell_called
from bot.games.bodgers.tables import STATS, TABLES
from bot.games.bodgers.values import divided
from bot.rules.actions import Parameter, Words, action
from bot.rules.gear import is_called
from bot.rules.procedures.scene import Scene
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, RESTS, TRACK, Entry, Property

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
_MATRIX = re.compile(r"(.+?)\s+matrix", re.IGNORECASE)
_SPELLS = Words("Bladesharp 4, Heal 2, Protection matrix 4", suggest=learnable, several=True)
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


def _skills(given: dict[str, int], dodge: list[int]) -> tuple[dict[str, int], list[Message]]:
    """Turn percentages into levels, and say what each attack was averaged with."""
    skills: dict[str, int] = {}
    weapons: dict[str, tuple[str, dict[str, int]]] = {}
    for name, percent in given.items():
        if found := _WEAPON.fullmatch(name):
            weapons.setdefault(name_key(found[1]), (found[1], {}))[1][found[2].lower()] = percent
        else:
            skills[name] = _tenth([percent])
    parries = {name: uses["parry"] for name, uses in weapons.values() if "parry" in uses}
    pairings = []
    for name, uses in weapons.values():
        percents = [*uses.values()]
        if "attack" in uses and (defences := _defences(name, parries, dodge)):
            best, called = max(defences, key=lambda each: each[0])
            percents = [uses["attack"], best]
            pairings.append(msg("{weapon} with {defence}", weapon=name, defence=called))
        skills[name] = _tenth(percents)
    return skills, pairings


def _defences(weapon: str, parries: dict[str, int], dodge: list[int]) -> list[tuple[int, Message]]:
    """The percentages that a weapon's attack may be averaged with, and their names."""
    words = TABLES.words
    own = [(parries[weapon], msg("its parry"))] if weapon in parries else []
    is_shield = is_called(weapon, words["shield"])
    if is_called(weapon, words["missile"]) or (is_shield and own):
        return own
    shields = [name for name in parries if is_called(name, words["shield"])]
    if is_shield or is_called(weapon, words["two_handed"]):
        shields = []
    by_shield = [(parries[name], msg("{shield} parry", shield=name)) for name in shields]
    return own + by_shield + [(percent, msg("Dodge")) for percent in dodge]


def _spells(line: str, who: Character) -> list[Entry]:
    """Spells, and items for those that are called a matrix. Variable spirit magic is halved."""
    entries = []
    for pair in read_pairs(line):
        matrix = _MATRIX.fullmatch(pair.name)
        if (known := recognised(pair.name)) and known.spell.school == "ritual":
            matrix = None
        named, points = spell_called(matrix[1] if matrix else pair.name, who), level_of(pair)
        spell = named.spell
        if spell.school == "divine":
            points += -points % (spell.points or 1)
        else:
            points = divided(points, 2) if spell.school == "spirit" and not spell.points else 0
        entry = learned(who, named, points)
        if matrix:
            held: dict[str, Property] = {"spell": entry.name, "points": entry.amount}
            entry = Entry(ITEM, f"{entry.name} matrix", 1, data=held)
        entries.append(entry)
    return entries


@action("Make a character from RuneQuest numbers")
def convert(
    scene: Scene,
    *,
    name: Annotated[str, Words("Their name", new_character=True)],
    values: Annotated[
        str, Parameter("STR 13, CON 11, …, Dodge 45, Sword attack 70, Sword parry 50")
    ],
    spells: Annotated[str, _SPELLS] = "",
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
    skills, pairings = _skills({k: v for k, v in given.items() if k not in dropped}, dodge)
    skills |= {"Stealth": _tenth(merged["Stealth"])} if merged["Stealth"] else {}
    who = drafted(name, [value(*each) for each in (stats | skills).items()] + kept + magic, npc=npc)

    tell_levels(scene, {stat: stats[stat] for stat in STATS})
    tell_levels(scene, {each: who.whole(each) for each in DERIVED})
    tell_levels(scene, skills)
    tell_levels(scene, {each.name: each.number("points", each.amount) for each in magic})
    dice = [f"{stat} {level}" for stat, level in rolled.items()]
    scene.say("-# Rolled {dice}; a higher skill takes its place.", dice=dice)
    if pairings:
        scene.say("-# Averaged: {pairings}.", pairings=pairings)
    if dropped:
        scene.say("-# Worked out anew: {names}.", names=dropped)
    scene.say("-# Add weapons and armour with `/item`.")
    scene.title("**{who}**, from RuneQuest", who=who)
    scene.creates, scene.private = who.sheet, npc
