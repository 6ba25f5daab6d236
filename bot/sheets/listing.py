"""Which of a sheet's names are listed: on its card, and in menus of what can be rolled."""

from collections.abc import Iterator

from bot.core.message import term
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import spell
from bot.sheets.character import Character
from bot.sheets.ruleset import GroupRule
from bot.sheets.sheet import MACRO, VALUE


def shown_values(character: Character) -> dict[str, list[str]]:
    """The names on the card, under their titles as the game declares them."""
    rules = character.rules
    # A creature's four stats, or one level for all, stand in for the values that they replace.
    stood_in = {
        rule.name
        for rule, group in rules.values.values()
        if rule.instead and group.role == "stat" and character.is_set(rule.instead[0])
    }
    groups: dict[str, list[str]] = {}
    for group in rules.groups:
        groups.setdefault(group.title, []).extend(_declared(character, group, stood_in))
    declared = {(title, name) for title, names in groups.items() for name in names}
    for entry in character.sheet.all(VALUE):
        found = rules.rule_for(entry.name)
        own = term("Skills" if character.role(entry.name) == "skill" else "Values")
        title = found[1].title if found else own
        if (title, entry.name) not in declared:
            groups.setdefault(title, []).append(entry.name)
    kept = {
        title: [n for n in names if not character.is_track(n)] for title, names in groups.items()
    }
    return {title: names for title, names in kept.items() if names}


def _declared(character: Character, group: GroupRule, stood_in: set[str]) -> Iterator[str]:
    for rule in group.values:
        always = group.shown == "always" and rule.name not in stood_in
        if always or character.is_set(rule.name) or character.boost(rule.name):
            yield rule.name


def rollable(character: Character) -> list[tuple[str, str]]:
    """Each macro, stat and skill that can be rolled, and its label in a menu."""
    found = [(entry.name, entry.name) for entry in character.sheet.all(MACRO)]
    names = [name for names in shown_values(character).values() for name in names]
    names += [
        rule.name
        for rule, group in character.rules.values.values()
        if group.role != "value" and (rule.formula or rule.stat) and not rule.trained_only
    ]
    for name in dict.fromkeys(names):
        try:
            named, computed = character.named(name)
        except Refusal:
            continue
        if computed.dice or named.role in ("stat", "skill"):
            found.append((name, f"{name} {spell(named.inner)}"))
    return list(dict(found).items())
