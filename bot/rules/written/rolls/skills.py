"""Telling the skills in a roll's main value from its stats and modifiers."""

from bot.dice.tree import Group, Named, Negate, Node, children


def _typed_names(node: Node) -> list[Named]:
    """The names outside brackets and a sheet's formulas, in which they are only values."""
    if isinstance(node, Named):
        return [node]
    if isinstance(node, Group):
        return []
    return [name for child in children(node) for name in _typed_names(child)]


def skills_in(term: Node) -> list[Named]:
    return [name for name in _typed_names(term) if name.role == "skill"]


def is_skill_term(term: Node) -> bool:
    """Whether an added term stands for the roll's skill, as `Melee` and `Melee/2` do."""
    roles = {name.role for name in _typed_names(term)}
    return "skill" in roles and "stat" not in roles and not isinstance(term, Negate)
