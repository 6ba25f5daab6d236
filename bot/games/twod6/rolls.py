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
    """2d6 and these parts, as one side of a contest."""
    return scene.check(who, TWO_DICE, *parts, options=twice(manner), using=using).left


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


def fitting_skill(who: Character, skill: str, subject: str = "") -> str:
    """The subject that fits, else the plain skill, else the best subject, else nothing."""
    known, key = subjects(who, skill), name_key(subject)
    own = {name: name_key(split_subject(name)[1]).removesuffix("s") for name in known}
    fitting = [name for name in known if own[name] and own[name] in key]
    return next(iter(fitting or [name for name in known if name == skill] or known), "")


def skill_parts(who: Character, skill: str, subject: str = "") -> tuple[str, str]:
    """The fitting skill, after its stat. An untrained one is left out unless an effect helps it."""
    chosen = fitting_skill(who, skill, subject) or (skill if who.boost(skill) else "")
    return who.governing_stat(chosen or skill), chosen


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
