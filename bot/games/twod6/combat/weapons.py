"""Which weapon is used, which skill goes with it, and what it adds to damage."""

from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6 import gear, states
from bot.games.twod6.rolls import subjects, worth
from bot.games.twod6.spells.spellbook import casts_freely
from bot.rules.gear import is_called, needed, numbers, ready, whole
from bot.rules.helplessness import bar
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, ITEM, Entry

FAMILIES = ("Melee", "Ranged")
UNARMED = Entry(ITEM, "Unarmed")
ENCHANTS = "_weapon"
ENCHANTMENT = "_weapon_bonus"
_BARE_HANDS = ("unarmed", "fist", "fists")


def family_of(weapon: Entry) -> str:
    return "Ranged" if gear.is_ranged(weapon) else "Melee"


def is_owned(who: Character, weapon: Entry) -> bool:
    return who.sheet.entry(ITEM, weapon.name) is not None


def covers(skill: str, weapon: Entry) -> bool | None:
    """Whether a speciality is one for this weapon, or None if their names do not tell."""
    subject, kinds = name_key(split_subject(skill)[1]), gear.kinds_of(weapon)
    said = name_key(str(weapon.data.get("skill", "")))
    if said in (name_key(skill), subject) or is_called(weapon.name, [subject.removesuffix("s")]):
        return True
    if any(is_called(subject, kind.skills) for kind in kinds):
        return True
    meant = [kind for kind in gear.WORDS.weapons if is_called(subject, kind.called | kind.skills)]
    if kinds and meant and set(kinds).isdisjoint(meant):
        return False
    if name_key(weapon.name).endswith(subject.removesuffix("s")):
        return True
    return False if said or weapon is UNARMED else None


def skill_for(who: Character, family: str, weapon: Entry) -> str:
    """The best speciality that covers the weapon, or else the plain skill.

    Where a better speciality may cover it, its owner is asked.
    """
    specialities = [name for name in subjects(who, family) if name != family]
    best = next((name for name in specialities if covers(name, weapon)), family)
    most = max(worth(who, best), worth(who, family))
    unsure = [it for it in specialities if covers(it, weapon) is None and worth(who, it) > most]
    if unsure and is_owned(who, weapon):
        choices: dict[int | str, Text] = {name: name for name in unsure[:20]}
        choices[family] = msg("{skill}, with no speciality", skill=family)
        question = msg("Which skill does {who} use for {item}?", who=who, item=weapon)
        needed(who, weapon, "skill", question, choices)
    return best


def in_hand(who: Character) -> list[Entry]:
    """The weapons that can be used now. An NPC with no gear has those of its specialities."""
    found = gear.weapons(who)
    if casts_freely(who) and not who.sheet.all(ITEM):
        for family in FAMILIES:
            named = filter(None, (split_subject(name)[1] for name in subjects(who, family)))
            found += [Entry(ITEM, each, data={"ranged": int(family == "Ranged")}) for each in named]
    return [each for each in found if gear.is_natural(each) or not states.is_disarmed(who)]


def named_weapon(who: Character, typed: str) -> Entry:
    """Someone with no gear on record may name any weapon."""
    if name_key(typed) in _BARE_HANDS and not who.sheet.entry(ITEM, typed):
        return UNARMED
    weapon = ready(who, typed) if who.sheet.all(ITEM) else Entry(ITEM, typed)
    if states.is_disarmed(who) and not gear.is_natural(weapon):
        bar(who, states.why_unarmed(who))
    return weapon


def usual_weapon(who: Character, skill: str = "") -> Entry:
    """The first weapon in hand that suits the skill, if one is given."""
    family, subject = split_subject(skill)
    found = [each for each in in_hand(who) if family not in FAMILIES or family_of(each) == family]
    if family in FAMILIES and subject:
        found = [each for each in found if covers(skill, each) is not False]
        found.sort(key=lambda each: not covers(skill, each))
    elif skill and family not in FAMILIES:
        found.sort(key=lambda each: not covers(f"({skill})", each))
    if found:
        return found[0]
    needs_one = family in FAMILIES and (family == "Ranged" or subject)
    if needs_one and states.is_disarmed(who) and not gear.is_unarmed_skill(subject):
        bar(who, states.why_unarmed(who))
    return UNARMED


def require_cover(who: Character, skill: str, weapon: Entry) -> None:
    """Refuse a speciality that was named together with another's weapon."""
    family, subject = split_subject(skill)
    if family in FAMILIES and subject and covers(skill, weapon) is False:
        how = who.command("item", name=weapon.name, properties=f"skill: {subject}")
        hint = msg("If it should, say so with {how}.", how=how) if is_owned(who, weapon) else None
        raise Refusal("{skill} does not cover {item}.", skill=skill, item=weapon).plus(hint)


def damage_of(who: Character, weapon: Entry) -> tuple[int, list[str]]:
    """What the weapon, its enchantments and the sheet's own Damage add: a number, and any dice."""
    has_own = who.is_set(gear.DAMAGE) and (weapon is not UNARMED or not states.is_disarmed(who))
    has_figures = has_own or {"bonus", "qualities"} & weapon.data.keys()
    if is_owned(who, weapon) and not has_figures:
        choices = {**numbers(0, 5), 0: msg("Nothing: it is an ordinary one")}
        question = msg("What does {who}'s {item} add to damage?", who=who, item=weapon)
        needed(who, weapon, "damage", question, choices)
    given = weapon.data.get("damage", 0)
    rolled = [given] if isinstance(given, str) else []
    flat = _enchantment(who, weapon) + (0 if rolled else whole(who, weapon, "damage"))
    if has_own and not who.named(gear.DAMAGE)[1].dice:
        return flat + who.whole(gear.DAMAGE), rolled
    return flat + int(who.boost(gear.DAMAGE)), rolled + [who.formula(gear.DAMAGE)] * has_own


def _enchantment(who: Character, weapon: Entry) -> int:
    effects, key = who.sheet.all(EFFECT), name_key(weapon.name)
    own = (each for each in effects if name_key(str(each.data.get(ENCHANTS, ""))) == key)
    return sum(each.number(ENCHANTMENT) for each in own)
