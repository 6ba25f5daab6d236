"""Weapons, shields and armour, as the sheet gives them."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import escape
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers import wounds
from bot.games.bodgers.tables import TABLES, has_word
from bot.games.bodgers.values import number, one_of, optional, whole_property
from bot.sheets.belongings import at_hand
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, VALUE, Entry

Kind: TypeAlias = Literal["held", "natural", "missile", "shield"]
STANCE = "Stance"
_KINDS: tuple[Kind, ...] = ("shield", "missile", "natural", "held")


class Weapon(Frozen, frozen=True):
    name: str
    kind: Kind
    skill: str
    item: Entry | None = None
    off_hand: bool = False
    makeshift: bool = False
    """In place of a weapon that a limb can no longer hold: a quick NPC's numbers are not for it."""

    @property
    def limbs(self) -> tuple[str, ...]:
        name = f"{self.name} {self.skill}"
        if self.kind == "natural" and has_word(name, TABLES.words["by_head"]):
            return ()
        if self.kind == "natural" and has_word(name, TABLES.words["by_leg"]):
            return (wounds.LEG,)
        if has_word(name, TABLES.words["two_handed"]):
            return wounds.WEAPON_ARM, wounds.SHIELD_ARM
        return (wounds.SHIELD_ARM if self.off_hand or self.kind == "shield" else wounds.WEAPON_ARM,)

    def number(self, key: str) -> int:
        return whole_property(self.item, key) if self.item else 0

    @property
    def has_damage(self) -> bool:
        return self.item is not None and "damage" in self.item.data

    def is_called(self, name: str) -> bool:
        names = name_key(self.name), name_key(self.skill)
        return any(f" {name_key(name)} " in f" {each} " for each in names)


def stance(who: Character, key: str) -> str:
    """The `style`, `weapon` or `cover` that a character keeps to."""
    entry = who.sheet.entry(EFFECT, STANCE)
    return str(entry.data.get(key, "")) if entry else ""


def in_use(who: Character) -> list[Entry]:
    return [item for item in at_hand(who) if not item.flag("broken")]


def _kind_by_name(name: str) -> Kind | None:
    return next((kind for kind in _KINDS if has_word(name, TABLES.words[kind])), None)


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
    # A Short Spear is used with Spear, and a Broadsword with Sword; a Crossbow is not a Bow.
    key = f" {name_key(item.name)} "
    start = "" if kind == "held" else " "
    skills = [skill for skill in _own_skills(who) if f"{start}{name_key(skill)} " in key]
    return Weapon(item.name, kind, max(skills, key=len, default=item.name), item)


def weapons(who: Character) -> list[Weapon]:
    """Gear in use, then weapon skills that no gear goes with; the best first in each."""
    carried = [weapon for item in who.sheet.all(ITEM) if (weapon := _as_weapon(who, item))]
    ready = [weapon for weapon in carried if weapon.item in in_use(who)]
    taken = {weapon.skill for weapon in carried}
    bare = [
        Weapon(skill, kind, skill)
        for skill in _own_skills(who)
        if skill not in taken and (kind := _kind_by_name(skill))
    ]
    # Gear with no damage may be no weapon at all, such as Sword oil.
    return sorted(
        ready + bare,
        key=lambda each: (not each.item, not each.has_damage, -skill_with(who, each)),
    )


def skill_with(who: Character, weapon: Weapon) -> int:
    if who.is_set(weapon.skill):
        return optional(who, weapon.skill) or 0
    return 0 if weapon.makeshift else number(who, "Combat")


def _usable(who: Character, weapon: Weapon) -> bool:
    return not wounds.out_of_use(who, weapon.limbs)


def weapon_for(who: Character, typed: str, *, missile: bool = False) -> Weapon:
    """The one named, or else the stance's, or else the best that they have the limbs for."""
    found = weapons(who)
    if typed:
        return _called(who, typed, found, missile)
    if missile:
        found = [each for each in found if each.kind == "missile" or each.number("range")]
    else:
        found = [each for each in found if each.kind in ("held", "natural")]
    if not found and who.is_set("Combat"):
        found = [Weapon("weapon", "missile" if missile else "held", "Combat")]
    found.sort(key=lambda weapon: (not _usable(who, weapon), weapon.name != stance(who, "weapon")))
    if found and (missile or _usable(who, found[0])):
        return found[0]
    if missile:
        raise Refusal(
            f"{escape(who.name)} has no missile weapon in use. Name one, or add one with "
            f"{who.command('item')}."
        )
    return replace(_UNARMED, makeshift=bool(found))


def wielded(who: Character, weapon: Weapon) -> Weapon:
    """Refuses one that takes a limb which is out of use. Anyone can fight unarmed somehow."""
    if weapon.name != _UNARMED.name:
        wounds.require_use(who, weapon.limbs, weapon.name)
    return weapon


_UNARMED = Weapon("Unarmed", "natural", "Unarmed")


def _called(who: Character, typed: str, ready: list[Weapon], missile: bool) -> Weapon:
    plain: Kind = "missile" if missile else "held"
    options = {_UNARMED.name: _UNARMED} | {weapon.name: weapon for weapon in reversed(ready)}
    key = name_key(typed)
    if key not in map(name_key, options):
        if by_skill := [weapon for weapon in ready if name_key(weapon.skill) == key]:
            return by_skill[0]
        item = who.sheet.entry(ITEM, typed)
        if item and item not in in_use(who):
            how = who.command("item", name=item.name)
            raise Refusal(f"{escape(item.name)} is stowed or broken. Change that with {how}.")
        if item or key in map(name_key, _own_skills(who)):
            name = who.vocabulary.exact(typed) or typed
            return Weapon(name, _kind_by_name(name) or plain, name, item)
    return options[one_of(typed, options, f"a weapon that {escape(who.name)} has ready")]


def second_weapon(who: Character, first: Weapon) -> Weapon | None:
    others = [each for each in weapons(who) if each.kind != "missile" and each != first]
    others = [each for each in others if each.item or not first.item]
    twin = first.item.amount > 1 if first.item else first.kind == "natural" or who.is_set("Combat")
    free = [each for each in others + [first] * twin if _usable(who, each)]
    held = (replace(each, off_hand=True) for each in free)
    return next((each for each in held if _usable(who, each)), None)


def shield(who: Character) -> Weapon | None:
    shields = [each for each in weapons(who) if each.kind == "shield" and each.item]
    return max(shields, key=lambda each: each.number("parry"), default=None)


def weapon_parry(who: Character, weapon: Weapon) -> int:
    return 0 if weapon.makeshift else weapon.number("parry") + number(who, "Parry")


def _shield_parry(who: Character) -> int:
    held = shield(who)
    able = held and _usable(who, held) and not wounds.hindrance(who, held.limbs)
    return held.number("parry") if held and able else 0


def parry(who: Character, weapon: Weapon) -> int:
    """With the weapon or the shield, whichever stops more."""
    return max(weapon_parry(who, weapon), 0 if stance(who, "cover") else _shield_parry(who))


def cover(who: Character, at: str) -> int:
    """What a shield that is held still stops at one location."""
    return _shield_parry(who) if at and at in stance(who, "cover").split(", ") else 0


def armour(who: Character, *, against_fire: bool = False) -> int:
    worn = [item for item in in_use(who) if not (against_fire and _is_metal(item))]
    return max(0, number(who, "Armour") + sum(whole_property(item, "armour") for item in worn))


def _is_metal(item: Entry) -> bool:
    if "metal" in item.data:
        return item.flag("metal")
    return has_word(item.name, TABLES.words["metal"])


def is_physical(who: Character, skill: str) -> bool:
    return skill in TABLES.skills["physical"] or any(each.skill == skill for each in weapons(who))


def limbs_for(who: Character, skill: str) -> set[str]:
    """Those that a skill, or Move, is done with."""
    limbs = {limb for limb in wounds.LIMBS if skill in TABLES.skills[limb]}
    return limbs.union(*(each.limbs for each in weapons(who) if each.skill == skill))


def without(item: Entry, flag: str) -> Entry:
    return replace(item, data={key: value for key, value in item.data.items() if key != flag})


def load(who: Character) -> float:
    masses = [(item.data.get("mass", 0), item.amount) for item in who.sheet.all(ITEM)]
    return sum(mass * count for mass, count in masses if not isinstance(mass, str))
