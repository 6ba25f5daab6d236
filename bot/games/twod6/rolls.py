"""The parts that 2d6's rolls are built from."""

from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import DiceTerm, Keyword
from bot.dice.rolling.results import Result
from bot.dice.tree import Side
from bot.rules import gear
from bot.rules.checks import Part
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import VALUE, Entry

TWO_DICE = DiceTerm(2, "6")
TAKE_SEVEN = Keyword("take7")
SNAKE_EYES = "snake eyes"
SPELLCASTING = "Spellcasting"


def twice(manner: str) -> list[str]:
    """A roll's options for keeping the `better` or the `worse` of two, or else none."""
    return {"better": ["adv"], "worse": ["dis"]}.get(manner, [])


def two_dice(scene: Scene, who: Character, *parts: Part, manner: str = "", using: str = "") -> Side:
    """2d6 and these parts, as one side of a contest.

    Anyone may roll it, as a defender must. An action first requires that its actor is able.
    """
    options = twice(manner)
    return scene.check(who, TWO_DICE, *parts, options=options, using=using, involuntary=True).left


def item_part(who: Character, item: Entry | None) -> Part:
    """An item's bonus: by its name, unless a skill of that name would be read in its place."""
    if item is None or not (bonus := gear.whole(who, item, "bonus")):
        return 0
    is_shadowed = who.role(who.vocabulary.exact(item.name) or item.name) != "item"
    return (bonus, term("item")) if is_shadowed or bonus != item.number("bonus") else item.name


def subjects(who: Character, skill: str) -> list[str]:
    """The skill and its subjects, as far as the sheet has them, best first."""
    names = [each.name for each in who.sheet.all(VALUE) if split_subject(each.name)[0] == skill]
    return sorted(names, key=lambda name: -who.whole(name))


def worth(who: Character, skill: str) -> int:
    """A skill's value. An effect on Melee helps Melee (Sword) too."""
    return who.whole(skill) + (inherited_boost(who, skill) if "(" in skill else 0)


def inherited_boost(who: Character, name: str) -> int:
    """What effects on the plain skill add to a speciality that is not built on it already."""
    plain = split_subject(name)[0]
    return 0 if name_key(plain) in name_key(who.formula(name)) else int(who.boost(plain))


def better_skill(who: Character, name: str) -> str:
    """The better of a speciality and its plain skill. Any other name stays as it is."""
    plain, subject = split_subject(name)
    if not (subject and who.is_set(plain) and who.rules.rule_for(name)):
        return name
    if who.named(plain)[1].dice or who.named(name)[1].dice:
        return name
    return name if who.is_set(name) and worth(who, name) >= who.whole(plain) else plain


def with_stat(who: Character, skill: str) -> tuple[str, str]:
    """A skill after its stat. An untrained one is left out unless an effect helps it."""
    return who.governing_stat(skill), skill if who.is_set(skill) or who.boost(skill) else ""


def casting_skill(who: Character, school: str = "") -> str:
    """Spellcasting in that school, else the plain skill, else the best school. It is required."""
    known = subjects(who, SPELLCASTING)
    if not known:
        raise not_trained(who, SPELLCASTING)
    own = [name for name in known if name_key(split_subject(name)[1]) == name_key(school)]
    return better_skill(who, own[0]) if own else SPELLCASTING if SPELLCASTING in known else known[0]


def without_stat(skill: str) -> Message:
    return msg("{skill} has no governing stat, so none was added", skill=skill)


def not_trained(who: Character, skill: str) -> Refusal:
    return Refusal(
        "{who} is not trained in {skill:code}, which cannot be rolled untrained. "
        "Add it with {how}.",
        who=who,
        skill=skill,
        how=msg("`values`") if who.id < 0 else who.command("sheet set", values=f"{skill} 1"),
    )


def show_snake_eyes(scene: Scene, result: Result, who: Character) -> None:
    """Show a casting's mishap. With the dice known, a hidden NPC's total would give its bonus."""
    if who.sheet.hidden:
        scene.say("Snake eyes, for a total of {total}.", total=result.total, about=who)
    else:
        scene.show_alone(result)
