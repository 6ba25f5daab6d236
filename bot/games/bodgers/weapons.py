"""Weapons, shields and armour, as the sheet gives them."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import Spell, spell_of, working
from bot.games.bodgers.tables import TABLES
from bot.games.bodgers.values import DROPPED, is_dropped, number, one_of, optional
from bot.rules import gear
from bot.rules.helplessness import bar
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import BROKEN, EFFECT, ITEM, STOWED, VALUE, Entry

Kind: TypeAlias = Literal["held", "natural", "missile", "shield"]
STANCE = "Stance"
COMBAT = "Combat"
"""The value that makes a quick NPC, and stands for all of its fighting skills."""
_DISARMED, _WEAPON_BROKEN = TABLES.effects["disarmed"], TABLES.effects["broken"]
_LOST = "_weapon"
"""The property of an effect that names a lost weapon which is no item."""
_KINDS: tuple[Kind, ...] = ("shield", "missile", "natural", "held")


class Weapon(Frozen, frozen=True):
    name: str
    kind: Kind
    skill: str
    item: Entry | None = None
    off_hand: bool = False
    makeshift: bool = False
    """It replaces a weapon that is lost or cannot be held, so a quick NPC's numbers don't apply."""

    @property
    def limbs(self) -> tuple[str, ...]:
        name, is_natural = f"{self.name} {self.skill}", self.kind == "natural"
        if not self.skill or (is_natural and gear.is_called(name, TABLES.words["by_head"])):
            return ()
        if is_natural and gear.is_called(name, TABLES.words["by_leg"]):
            return (wounds.LEG,)
        if gear.is_called(name, TABLES.words["two_handed"]):
            return wounds.WEAPON_ARM, wounds.SHIELD_ARM
        return (wounds.SHIELD_ARM if self.off_hand or self.kind == "shield" else wounds.WEAPON_ARM,)

    @property
    def is_two_handed(self) -> bool:
        return len(self.limbs) > 1

    def is_a(self, sort: str) -> bool:
        """Whether its name or its skill's has one of that list of words."""
        return gear.is_called(f"{self.name} {self.skill}", TABLES.words[sort])

    @property
    def has_damage(self) -> bool:
        return self.item is not None and "damage" in self.item.data

    @property
    def swung(self) -> "Weapon":
        """The weapon as it is used in melee, where even a javelin is held."""
        return replace(self, kind="held") if self.kind == "missile" else self

    @property
    def as_text(self) -> str:
        """For a check's `using`. The name alone would not say how it is held."""
        return msgspec.json.encode(self).decode()

    def number(self, who: Character, key: str) -> int:
        return gear.whole(who, self.item, key) if self.item else 0

    def abilities(self, who: Character) -> tuple[str, ...]:
        """The names that are averaged in an attack with it."""
        raw = "Missile" if self.kind == "missile" else "Melee"
        return (COMBAT,) if self.skill == COMBAT == who.formula(raw) else (raw, self.skill)

    def takes(self, effect: Entry) -> bool:
        """Whether an effect counts with it. A weapon spell is for one kind, or for one weapon."""
        kind, named = effect.data.get("_with"), str(effect.data.get("on", ""))
        if self.skill == COMBAT and self.kind == "held":  # A quick NPC's attack is of any sort.
            return kind != "missile"
        if not named:
            return not kind or kind == self.kind
        # True (Sword) is for any sword.
        spell, words = spell_of(effect), [name_key(named)]
        by_sort = spell and spell.subject and gear.is_called(f"{self.name} {self.skill}", words)
        return bool(by_sort or named == self.name) and (kind != "missile" or self.kind == kind)

    def spells(self, who: Character) -> list[tuple[Spell, Entry]]:
        return [
            (spell, effect)
            for spell, effect in working(who)
            if spell.weapon and self.takes(effect)
            if "on" in effect.data or spell.weapon == self.kind
        ]


_UNARMED = Weapon("Unarmed", "natural", "Unarmed")


def stance(who: Character, key: str) -> str:
    """The `style`, `weapon` or `cover` that a character keeps to."""
    entry = who.sheet.entry(EFFECT, STANCE)
    return str(entry.data.get(key, "")) if entry else ""


def _kind_by_name(name: str) -> Kind | None:
    return next((kind for kind in _KINDS if gear.is_called(name, TABLES.words[kind])), None)


def _own_skills(who: Character) -> list[str]:
    names = [entry.name for entry in who.sheet.all(VALUE)]
    return [name for name in names if not who.rules.rule_for(name) and not who.is_track(name)]


def _as_weapon(who: Character, item: Entry) -> Weapon | None:
    kind = _kind_by_name(item.name)
    if kind is None and "damage" in item.data:
        kind = "missile" if "range" in item.data else "held"
    elif kind is None and "parry" in item.data:
        kind = "shield"
    if kind is None or ("armour" in item.data and {"damage", "parry"}.isdisjoint(item.data)):
        return None
    if stated := str(item.data.get("skill", "")):
        return Weapon(item.name, kind, who.vocabulary.exact(stated) or stated, item)
    return Weapon(item.name, kind, _skill_for(who, item.name, kind), item)


def _skill_for(who: Character, name: str, kind: Kind) -> str:
    """The sheet's skill that fits a weapon's name, or else that name."""
    # A Short Spear is used with Spear, and a Broadsword with Sword; a Crossbow is not a Bow.
    key, own = f" {name_key(name)} ", _own_skills(who)
    start = "" if kind == "held" else " "
    skills = [skill for skill in own if f"{start}{name_key(skill)} " in key]
    families = [
        name_key(it) for it, words in TABLES.families.items() if gear.is_called(name, words)
    ]
    skills = skills or [skill for skill in own if name_key(skill) in families]
    return max(skills, key=len, default=name)


def skill_meant(who: Character, typed: str) -> str | None:
    """The skill that a weapon's name stands for in a check. The sheet may lack it."""
    found = who.vocabulary.candidates(typed, True)
    item = who.sheet.entry(ITEM, found[0]) if len(found) == 1 and not who.is_set(found[0]) else None
    if weapon := item and _as_weapon(who, item):
        skill = weapon.skill
    elif not found and (kind := _kind_by_name(typed)):
        skill = _skill_for(who, typed[:1].upper() + typed[1:], kind)
    else:
        return None
    return COMBAT if who.is_set(COMBAT) and not who.is_set(skill) else skill


def possible_skills(who: Character, weapon: Weapon) -> list[str]:
    """The sheet's own skills, less those that are plainly for another kind of weapon."""
    kinds = {None, weapon.kind, "missile" if weapon.number(who, "range") else None}
    return [skill for skill in _own_skills(who) if _kind_by_name(skill) in kinds]


def _carried(who: Character) -> list[Weapon]:
    return [weapon for item in who.sheet.all(ITEM) if (weapon := _as_weapon(who, item))]


def ready_weapons(who: Character) -> list[Weapon]:
    """Gear in use, then weapon skills that no gear goes with; the best first in each."""
    carried = _carried(who)
    ready = [weapon for weapon in carried if weapon.item and gear.is_in_use(who, weapon.item)]
    taken = {weapon.skill for weapon in carried}
    skills = [skill for skill in _own_skills(who) if skill not in taken]
    ready += [Weapon(skill, kind, skill) for skill in skills if (kind := _kind_by_name(skill))]
    # Gear with no damage may be no weapon at all, such as Sword oil.
    return sorted(ready, key=lambda it: (not it.item, not it.has_damage, -skill_with(who, it)))


def skill_with(who: Character, weapon: Weapon) -> int:
    if who.is_set(weapon.skill):
        return optional(who, weapon.skill) or 0
    return 0 if weapon.makeshift else number(who, COMBAT)


def losing(who: Character, weapon: Weapon, *, broken: bool) -> Put:
    """A weapon knocked away or broken. One that is no item leaves an effect to say so."""
    if item := weapon.item:
        mark = {BROKEN: 1} if broken else {STOWED: 1, DROPPED: 1}
        return Put(who.id, replace(item, data={**item.data, **mark}))
    name = _WEAPON_BROKEN if broken else _DISARMED
    if weapon.skill != COMBAT:
        name = f"{name} ({weapon.name[: MAX_NAME - len(name) - 3].strip()})"
    return Put(who.id, Entry(EFFECT, name, data={_LOST: weapon.name}))


def _lost_items(who: Character) -> list[Weapon]:
    lost = [item for item in who.sheet.all(ITEM) if is_dropped(item) or item.flag(BROKEN)]
    return [weapon for item in lost if (weapon := _as_weapon(who, item)) and weapon.kind == "held"]


def _is_lost(who: Character, weapon: Weapon) -> bool:
    """Whether it has been knocked away or broken. A GM's own `Disarmed` takes every held weapon."""
    if weapon.kind != "held" or not weapon.skill:
        return False
    if (typed := who.sheet.entry(EFFECT, _DISARMED)) and _LOST not in typed.data:
        return True
    if weapon.item:
        return not gear.is_in_use(who, weapon.item)
    if weapon.skill == COMBAT and _lost_items(who):
        return True
    return any(effect.data.get(_LOST) == weapon.name for effect in who.sheet.all(EFFECT))


def why_unusable(who: Character, weapon: Weapon) -> Message | None:
    """Why a weapon cannot be used, if it cannot. Anyone can fight unarmed somehow."""
    if weapon.name == _UNARMED.name:
        return None
    if _is_lost(who, weapon):
        return msg("it has been knocked away or broken")
    return wounds.out_of_use(who, weapon.limbs)


def _usable(who: Character, weapon: Weapon) -> bool:
    return not (_is_lost(who, weapon) or wounds.out_of_use(who, weapon.limbs))


def _preferred(who: Character, found: list[Weapon]) -> Weapon | None:
    """Of those that can be used: the stance's, one that goes with a held shield, or the first."""
    kept, covers = stance(who, "weapon"), bool(stance(who, "cover"))

    def rank(it: Weapon) -> tuple[bool, ...]:
        return not _usable(who, it), it.name != kept, covers and it.is_two_handed

    return min(found, key=rank, default=None)


def _quick(missile: bool) -> Weapon:
    return Weapon(term("weapon"), "missile" if missile else "held", COMBAT)


def weapon_for(who: Character, typed: str = "", *, missile: bool = False) -> Weapon:
    """The one named, or else the stance's, or else the best that they can use."""
    found = ready_weapons(who)
    if typed:
        return _called(who, typed, found, missile)
    if missile:
        found = [each for each in found if each.kind == "missile" or each.number(who, "range")]
    else:
        found = [each for each in found if each.kind in ("held", "natural")]
    best = _preferred(who, found or [_quick(missile)] * who.is_set(COMBAT))
    if best and (missile or _usable(who, best)):
        return best
    if missile:
        raise Refusal(
            "{who} has no missile weapon in use. Name one, or add one with {how}.",
            who=who,
            how=who.command("item"),
        )
    return replace(_UNARMED, makeshift=bool(best or _lost_items(who)))


def used_with(who: Character, names: Sequence[str]) -> list[Weapon]:
    """The weapons that a roll of these names is made with: one for each weapon skill."""
    skills = [name for name in names if not who.rules.rule_for(name)]
    carried = ready_weapons(who) + _lost_items(who) if skills else []
    used = []
    for skill in skills:
        if weapon := _preferred(who, [each for each in carried if each.skill == skill]):
            used.append(weapon)
        elif kind := _kind_by_name(skill):
            used.append(Weapon(skill, kind, skill))
    return used


def unnamed(who: Character, *, missile: bool) -> Weapon:
    """The weapon of a roll with no weapon skill in it: a quick NPC's own, or one of no skill."""
    if not who.is_set(COMBAT):
        return replace(_quick(missile), skill="")
    usual = weapon_for(who, missile=missile)
    return _quick(missile) if usual.makeshift else usual


def cannot_use(who: Character, what: str, why: Message | None) -> Message | None:
    return why and msg("{who} cannot use {what}: {why}.", who=who, what=what, why=why)


def wielded(who: Character, weapon: Weapon) -> Weapon:
    """Refuse a weapon that cannot be used, unless a GM has allowed it."""
    bar(who, cannot_use(who, weapon.name, why_unusable(who, weapon)))
    return weapon


def _called(who: Character, typed: str, ready: list[Weapon], missile: bool) -> Weapon:
    options = {_UNARMED.name: _UNARMED} | {weapon.name: weapon for weapon in reversed(ready)}
    key = name_key(typed)
    if key not in map(name_key, options):
        if by_skill := [weapon for weapon in ready if name_key(weapon.skill) == key]:
            return by_skill[0]
        # Its skill's name must not draw a weapon that is stowed or broken.
        away = [each.name for each in _carried(who) if name_key(each.skill) == key]
        named = typed if who.sheet.entry(ITEM, typed) else next(iter(away), "")
        item = gear.ready(who, named) if named else None
        if item or key in map(name_key, _own_skills(who)):
            name = who.vocabulary.exact(typed) or typed
            return Weapon(name, _kind_by_name(name) or _quick(missile).kind, name, item)
    unknown = term("{typed:code} is not a weapon that {who} has ready.")
    return options[one_of(typed, options, unknown, who=who)]


def second_weapon(who: Character, first: Weapon) -> Weapon | None:
    others = [each for each in ready_weapons(who) if each.kind != "missile" and each != first]
    others = [each for each in others if each.item or not first.item]
    twin = first.item.amount > 1 if first.item else first.kind == "natural" or who.is_set(COMBAT)
    held = (replace(each, off_hand=True) for each in others + [first] * twin if _usable(who, each))
    return next((each for each in held if _usable(who, each) and go_together(first, each)), None)


def go_together(first: Weapon, second: Weapon) -> bool:
    """Whether two arms are enough for both."""
    return sum(limb != wounds.LEG for limb in first.limbs + second.limbs) <= 2


def shield(who: Character) -> Weapon | None:
    shields = [each for each in ready_weapons(who) if each.kind == "shield" and each.item]
    return max(shields, key=lambda each: each.number(who, "parry"), default=None)


def weapon_parry(who: Character, weapon: Weapon) -> int:
    return 0 if weapon.makeshift else weapon.number(who, "parry") + number(who, "Parry")


def blocked(who: Character, weapon: Weapon, at: str, *, parried: bool) -> int:
    """What the weapon or the shield stops of a blow. A shield held still guards what it covers."""
    held, covered = shield(who), stance(who, "cover")
    in_the_way = at in covered.split(", ") if covered else parried
    able = held and in_the_way and _usable(who, held) and not wounds.hindrance(who, held.limbs)
    by_shield = held.number(who, "parry") if held and able and go_together(weapon, held) else 0
    return max(0, by_shield, weapon_parry(who, weapon) if parried else 0)


def armour(who: Character, *, against_fire: bool = False) -> int:
    worn = [item for item in gear.in_use(who) if not (against_fire and _is_metal(item))]
    return max(0, number(who, "Armour") + sum(gear.whole(who, item, "armour") for item in worn))


def _is_metal(item: Entry) -> bool:
    return item.flag("metal", gear.is_called(item.name, TABLES.words["metal"]))


def repaired(item: Entry) -> Entry:
    return replace(item, data={key: value for key, value in item.data.items() if key != BROKEN})
