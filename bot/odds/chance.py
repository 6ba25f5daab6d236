"""The chance that ordinary replies show beside a check. This runs on the event loop.

`beside` is imported when it is first needed, since numpy takes longer to load than all the rest of
`astragal roll`.
"""

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.dice.memo import Memo, by_check, by_key
from bot.dice.tree import WRAPPERS, Check, Comparison, Negate, Node, Number, Side, Sum

_NOTHING = Side(Number(0), "")
_Bare = tuple[Side, Side, int, Comparison, bool]


def _chance_of(check: Check) -> float | None:
    """The chance of success or a win; None where it is not cheap to compute exactly."""
    if check.left.scheme or (check.right and check.right.scheme):
        return chances_beside(check).good
    if check.right is None or check.abridged:
        return None
    (left, bonus), (right, their_bonus) = _split(check.left), _split(check.right)
    if mishap := check.left.mishap:
        left = replace(left, mishap=replace(mishap, at_most=mishap.at_most - bonus))
    return _chances[left, right, their_bonus - bonus, check.comparison, check.contest]


class Beside(Frozen, frozen=True):
    good: float | None = None
    degrees: tuple[tuple[str, float], ...] = ()


def _chances_beside(check: Check) -> Beside:
    """The chances of a check with a scheme, if they are cheap to compute exactly."""
    if check.abridged or not (check.right or (check.left.scheme and check.left.scheme.degrees)):
        return Beside()
    from bot.odds.beside import of_degrees

    return Beside(*of_degrees(check))


def _chance(key: _Bare) -> float | None:
    from bot.odds.beside import of_bare_sides

    return of_bare_sides(*key)


def _split(side: Side) -> tuple[Side, int]:
    """Split a side into its dice, which many checks share, and the sum of its whole bonuses."""
    if type(side.node) is Number and side.node.denominator == 1 and not side.second_chance:
        return _NOTHING, side.node.numerator
    terms: list[Node] = []
    bonus = _take_bonus(side.node, False, terms)
    node = Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else Number(0)
    bare = Side(
        node, "", rounding=side.rounding, twice=side.twice, second_chance=side.second_chance
    )
    return bare, bonus


def _take_bonus(node: Node, negative: bool, others: list[Node]) -> int:
    """Add up a node's whole numbers, and append its other terms to `others`."""
    if type(node) is Number and node.denominator == 1:
        return -node.numerator if negative else node.numerator
    if type(node) is Sum:
        bonus = 0
        for term in node.terms:
            bonus += _take_bonus(term, negative, others)
        return bonus
    if isinstance(node, WRAPPERS):
        return _take_bonus(node.inner, negative != (type(node) is Negate), others)
    others.append(Negate(node) if negative else node)
    return 0


chances_beside = Memo(_chances_beside, by_check).__getitem__
chance_of = Memo(_chance_of, by_check).__getitem__
_chances = Memo(_chance, by_key)
