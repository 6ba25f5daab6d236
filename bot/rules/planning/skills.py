"""Telling the skills in a roll's main value from its stats and modifiers."""

from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.dice.tree import Group, Named, Negate, Node, children
from bot.rules.planning.binding import Binding
from bot.sheets.character import Character


def _typed_names(node: Node) -> list[Named]:
    """The names outside brackets and a sheet's formulas, in which they are only values."""
    if isinstance(node, Named):
        return [node]
    if isinstance(node, Group):
        return []
    return [name for child in children(node) for name in _typed_names(child)]


def is_skill_term(term: Node) -> bool:
    """Whether an added term stands for the roll's skill, as `Melee` and `Melee/2` do."""
    roles = {name.role for name in _typed_names(term)}
    return "skill" in roles and "stat" not in roles and not isinstance(term, Negate)


def skill_behind(term: Node, binding: Binding) -> tuple[Character, str] | None:
    """The skill whose stat a term brings. Skills of different stats in one term are refused."""
    skills = [name.spelling for name in _typed_names(term) if name.role == "skill"]
    sources = [binding.sources[each] for each in skills if each in binding.sources]
    if len({who.governing_stat(skill) for who, skill in sources}) > 1:
        raise Refusal(
            "The skills in {typed:code} go with different stats. Add the stat that you mean.",
            typed=spell(term),
        )
    return sources[0] if sources else None
