"""One combatant's roll, its fumble, and the blow that it lands."""

from fractions import Fraction

from bot.core.frozen import Frozen
from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.dice.arithmetic import half_up
from bot.games.bodgers import gear, tables, wounds
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.gear import Weapon
from bot.games.bodgers.rolls import (
    BODGERS,
    Part,
    ability,
    average,
    listed,
    node_of,
    throw,
    told,
    worth,
)
from bot.games.bodgers.spells import Spell, spell_of, working
from bot.games.bodgers.values import Term, bonuses, encumbrance, number
from bot.rules.procedures.lines import Say
from bot.rules.procedures.procedure import say
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import Entry

_TABLES = {"held": "melee", "shield": "melee", "missile": "missile", "natural": "natural"}


class Blow(Frozen, frozen=True):
    """A hit whose damage is still to be rolled."""

    by: int
    on: int
    score: int
    criticals: int
    damage: tuple[Term, ...]
    parried: bool = False
    guard: str = ""
    """The weapon that the one who is hit named, if any."""
    least_die: int = 0


def criticals(attack: int, defence: int | None = None) -> int:
    return max(0, (attack - max(SUCCESS, defence or 0)) // 5)


def applies(effect: Entry, weapon: Weapon) -> bool:
    """A weapon spell is for one sort of weapon, and perhaps for just one."""
    sort, named = effect.data.get("_with"), str(effect.data.get("on", ""))
    if named:
        # True (Sword) is for any sword.
        spell = spell_of(effect)
        by_sort = spell and spell.subject and weapon.is_called(named)
        return bool(by_sort or named == weapon.name) and (sort != "missile" or weapon.kind == sort)
    return not sort or sort == weapon.kind


def spells_on(who: Character, weapon: Weapon) -> list[tuple[Spell, Entry]]:
    return [
        (spell, effect)
        for spell, effect in working(who)
        if spell.weapon and applies(effect, weapon)
        if "on" in effect.data or spell.weapon == weapon.kind
    ]


def frenzy(who: Character) -> tuple[float, str]:
    found = [(spell.frenzy, effect.name) for spell, effect in working(who) if spell.frenzy]
    return max(found, default=(0, ""))


def attack_parts(who: Character, weapon: Weapon, foe: Character | None) -> list[Part]:
    raw = "Missile" if weapon.kind == "missile" else "Melee"
    short = 0
    if minimum := weapon.number("minimum"):
        short = max(0, minimum - number(who, "STR") - number(who, "DEX"))
    label = weapon.skill + f" ({short} short of its minimum)" * bool(short)
    skill = node_of((gear.skill_with(who, weapon) - short, label))
    brief = weapon.skill == "Combat" and not who.is_set(raw)
    parts: list[Part] = [skill if brief else average([ability(who, raw), skill])]
    times, spell = frenzy(who)
    if times and weapon.kind != "missile":
        parts.append((half_up(max(0, worth(parts[0])) * (Fraction(times) - 1)), spell))
    parts.append((weapon.number("bonus"), weapon.name))
    parts += bonuses(who, "To Hit", lambda effect: applies(effect, weapon))
    parts += bonuses(foe, "Foes") if foe else []
    parts += wounds.hindrance(who, weapon.limbs)
    return [*parts, (-encumbrance(who), "EM")]


def _bonus(scene: Scene, who: Character, weapon: Weapon) -> Term:
    """A RuneQuest weapon may keep its dice."""
    dice = weapon.item.data.get("damage") if weapon.item else None
    if isinstance(dice, str):
        return _thrown(scene, who, dice), f"{weapon.name} ({dice})"
    return weapon.number("damage"), weapon.name


def _thrown(scene: Scene, who: Character, text: str) -> int:
    try:
        return scene.amount(text, who).total
    except Missing:
        return 0
    except Refusal:
        raise Refusal(
            f"The damage of {escape(who.name)}'s weapon is no number or roll. Mend it with "
            f"{who.command('item')}."
        ) from None


def blow(
    scene: Scene, who: Character, weapon: Weapon, on: int, score: int, against: int | None
) -> Blow:
    spells = spells_on(who, weapon)
    flames = [(spell.weapon_damage, effect.name) for spell, effect in spells if spell.weapon_damage]
    damage = [max(flames) if flames else _bonus(scene, who, weapon)]
    damage.append((_thrown(scene, who, "DM"), "DM"))
    more = bonuses(who, "Damage", lambda effect: applies(effect, weapon))
    damage += [term for term in more if not (weapon.makeshift and term[1] == "Damage")]
    least = max((spell.least_die for spell, _ in spells), default=0)
    return Blow(who.id, on, score, criticals(score, against), tuple(damage), least_die=least)


def fumble(scene: Scene, who: Character, weapon: Weapon, total: int) -> list[Say]:
    """Nothing, for a roll above 0."""
    if total > 0:
        return []
    extra, first = divmod(-total, 10)
    faces = [first, *(throw(scene) for _ in range(extra))]
    kind = _TABLES[weapon.kind]
    supplied = scene.rule(BODGERS, f"{kind}_fumbles")
    what = f"entry {first}" + f", and rolled {listed(faces[1:])}" * bool(extra)
    plain = told("**{} fumbles.**", who.name)
    line = say("**{} fumbles**: {} table, {}", who.name, kind, what, about=[who], otherwise=plain)
    if not supplied:
        return [line, say("-# That table is lost, so the GM says what happens.", about=[who])]
    table = tables.die_table(supplied)
    return [line, *(say("{}: {}", face, table[face], about=[who]) for face in faces)]


def gear_notes(who: Character, weapon: Weapon) -> list[Say]:
    """Where the roll rests on something that the table should know of."""
    notes = []
    named = weapon.kind != "natural" and not who.is_set("Combat")
    if named and not weapon.has_damage and not who.is_set("Damage"):
        template = "-# {}'s {} has no damage yet, so it adds 0. Give it some with `/item`."
        notes.append(say(template, who.name, weapon.name, about=[who]))
    if weapon.makeshift:
        why = wounds.out_of_use(who, wounds.LIMBS)
        notes.append(say("-# {} fights unarmed: {}.", who.name, why, about=[who]))
    return notes
