"""A RuneQuest character's numbers as a BODGERS sheet."""

import re

from bot.core.markup import code, either
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers import spells
from bot.games.bodgers.creation import derived_line, drafted, rolled_stat, value
from bot.games.bodgers.improving import level_of
from bot.games.bodgers.memory import learned
from bot.games.bodgers.progress import can_improve
from bot.games.bodgers.rolls import told
from bot.games.bodgers.tables import STATS, TABLES, has_word
from bot.games.bodgers.values import divided
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.pairs import read_pairs
from bot.sheets.sheet import TRACK, Entry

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
    """By BODGERS name where there is one, but with the skills that merge kept apart."""
    merging = {skill for skills in _FROM_SKILLS.values() for skill in skills} | {"dodge"}
    given: dict[str, int] = {}
    for pair in read_pairs(line.replace("%", " ")):
        key = name_key(pair.name)
        name = _RENAMED.get(key) or blank.vocabulary.exact(pair.name) or pair.name
        name = key if key in merging else name.title() if name.islower() else name
        if not pair.value:
            raise Refusal(f"{code(pair.name)} needs its RuneQuest number, as in `Climb 55`.")
        if any(name_key(name) == name_key(each) for each in given):
            raise Refusal(f"{code(pair.name)} is given twice.")
        given[name] = level_of(pair, 1000)
    if missing := [code(stat) for stat in _HALVED if stat not in given]:
        raise Refusal(f"Give the RuneQuest {either(missing, 'and')} too, as in `STR 13, CON 11`.")
    return given


def _skills(given: dict[str, int], dodge: list[int]) -> dict[str, int]:
    """An attack is averaged with the same weapon's parry, or failing that with Dodge."""
    skills: dict[str, int] = {}
    weapons: dict[str, tuple[str, dict[str, int]]] = {}
    for name, percent in given.items():
        if found := _WEAPON.fullmatch(name):
            weapons.setdefault(name_key(found[1]), (found[1], {}))[1][found[2].lower()] = percent
        else:
            skills[name] = _tenth([percent])
    for name, uses in weapons.values():
        lone_attack = "parry" not in uses and not has_word(name, TABLES.words["missile"])
        skills[name] = _tenth([*uses.values(), *dodge * lone_attack])
    return skills


def _spells(line: str, who: Character) -> list[Entry]:
    entries = []
    for pair in read_pairs(line):
        named, points = spells.spell_called(pair.name, who), level_of(pair)
        if named.spell.points or named.spell.school == "sorcery":
            points = 0
        elif named.spell.school == "spirit":
            points = divided(points, 2)
        entries.append(learned(who, named, points))
    return entries


class Convert(Step, frozen=True, tag="bodgers.convert"):
    name: str
    values: str
    spells: str = ""
    npc: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        blank = drafted(self.name, [])
        given = _read(self.values, blank)
        magic = _spells(self.spells, blank)
        dodge = [given.pop("dodge")] if "dodge" in given else []
        merged = {
            name: [given.pop(skill) for skill in (*skills, name) if skill in given]
            for name, skills in _FROM_SKILLS.items()
        }
        merged["TSM"] = sorted(merged["TSM"])[-1:]  # Taste or smell, whichever is better.
        stats = {stat: divided(given.pop(stat), 2) for stat in _HALVED}
        stats["DEX"] = max(stats["DEX"], _tenth(dodge))
        rolled = {stat: rolled_stat(scene, stat)[0] for stat in STATS if stat not in stats}
        stats |= {stat: max(low, _tenth(merged.get(stat, []))) for stat, low in rolled.items()}

        kept = [value("Armour", given.pop("Armour"))] if "Armour" in given else []
        for name in [name for name in given if _STORE.match(name_key(name))]:
            kept += [value(name, divided(given.pop(name), 2)), Entry(TRACK, name)]
        dropped = [name for name in given if name in STATS or not can_improve(blank, name)]
        skills = _skills({k: v for k, v in given.items() if k not in dropped}, dodge)
        skills |= {"Stealth": _tenth(merged["Stealth"])} if merged["Stealth"] else {}
        entries = [value(name, level) for name, level in (stats | skills).items()]
        who = drafted(self.name, entries + kept + magic, npc=self.npc)

        rows = [{stat: stats[stat] for stat in STATS}, skills, {e.name: e.amount for e in magic}]
        lines = [
            told(
                " · ".join(["{}\u00a0**{}**"] * len(row)),
                *(x for pair in row.items() for x in pair),
            )
            for row in rows
            if row
        ]
        lines.insert(1, derived_line(who))
        dice = ", ".join(f"{stat} {level}" for stat, level in rolled.items())
        lines.append(told("-# Rolled {}; a higher skill takes its place.", dice))
        if dropped:
            lines.append(told("-# Worked out anew: {}.", ", ".join(dropped)))
        lines.append(told("-# Add weapons and armour with `/item`."))
        title = told("**{}**, from RuneQuest", who.name)
        return Report(title, tuple(lines), creates=who.sheet, private=self.npc)
