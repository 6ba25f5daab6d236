"""The neutral tree: a roll with every name bound and every game's rule spelled out.

The roller and the odds read it and know no game. Rolls are stored in this form, so a field may be
added with a default but never renamed or removed.

Every walk of the tree ends in `assert_never`, so that mypy finds a kind that it lacks. Those that
run on every roll test `type(node) is …`, since `match` takes several times as long.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, TypeAlias, assert_never, final

from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.dice.schemes.scheme import Scheme

Exact: TypeAlias = int | Fraction
Span: TypeAlias = tuple[int, int]
"""Faces or values from the first to the second, both included."""
Comparison: TypeAlias = Literal[">=", ">", "<=", "<", "="]
Rounding: TypeAlias = Literal["down", "up", "half up"]
Outcome: TypeAlias = Literal["success", "failure", "fumble", "botch", "win", "lose", "tie"]
Role: TypeAlias = Literal["stat", "skill", "item", "value", "dice"]

UNBOUNDED = 2**62
GOOD: tuple[Outcome, ...] = ("success", "win")


class _Node(Frozen, frozen=True, tag=True, tag_field="is"):
    pass


@final
class Number(_Node, frozen=True):
    numerator: int
    denominator: int = 1

    @staticmethod
    def of(value: Exact) -> Number:
        return Number(value.numerator, value.denominator)

    @property
    def value(self) -> Exact:
        if self.denominator == 1:
            return self.numerator
        return Fraction(self.numerator, self.denominator)


@final
class Named(_Node, frozen=True):
    """A value read from a sheet. `inner` holds dice only where the sheet's formula does."""

    name: str
    inner: Node
    spelling: str
    role: Role = "value"
    boost: Number = Number(0)
    """The part of the value that effects add."""
    unset: bool = False


@final
class Reroll(Frozen, frozen=True):
    faces: tuple[Span, ...]
    once: bool = False


@final
class Explode(Frozen, frozen=True):
    """Throw another die on these faces.

    Extra dice are rerolled like the first. A penetrating one explodes on its face as thrown.
    """

    faces: tuple[Span, ...]
    kind: Literal["extra", "compound", "penetrate"] = "extra"


class Keep(Frozen, frozen=True):
    number: int
    highest: bool
    drop: bool = False

    def leaves(self, count: int) -> int:
        return max(0, count - self.number) if self.drop else min(count, self.number)


class Score(Frozen, frozen=True):
    values: Span
    points: int


class Face(Frozen, frozen=True):
    """One face of a die whose faces are listed."""

    value: int = 0
    symbols: tuple[str, ...] = ()
    label: str = ""
    """What is shown for it, if not its value."""


@final
class Dice(_Node, frozen=True):
    """Like dice with faces `low` to `high`: reroll, explode, clamp, keep, then add up or score.

    A scored die is worth the points of every score that its value falls in. A new modifier must
    also be given a step in `steps.py`.
    """

    count: int
    low: int
    high: int
    suffix: str
    """How it is written after the count: `d6kh3`."""
    reroll: Reroll | None = None
    explode: Explode | None = None
    clamp: Span | None = None
    keeps: tuple[Keep, ...] = ()
    scores: tuple[Score, ...] = ()
    counted_by: Node | None = None
    """Dice that say how many to throw, rounded down; `count` is then unused."""
    listed: tuple[Face, ...] = ()
    """What each face is. `low` and `high` are then 1 and their number."""


@final
class OpenDie(_Node, frozen=True):
    """A die whose top face adds another throw and whose bottom face subtracts one.

    Further top faces, and only those, go on with the same sign.
    """

    low: int
    high: int


@final
class Negate(_Node, frozen=True):
    inner: Node


@final
class Sum(_Node, frozen=True):
    terms: tuple[Node, ...]


@final
class Product(_Node, frozen=True):
    factors: tuple[Node, ...]
    operators: str
    """A `*` or `/` for each factor after the first."""


@final
class Call(_Node, frozen=True):
    function: str
    arguments: tuple[Node, ...]


@final
class Choice(_Node, frozen=True):
    """The sum of the expressions that are kept."""

    options: tuple[Node, ...]
    keeps: tuple[Keep, ...]
    suffix: str


@final
class Group(_Node, frozen=True):
    inner: Node


@final
class Labelled(_Node, frozen=True):
    inner: Node
    label: str


Node: TypeAlias = (
    Number | Named | Dice | OpenDie | Negate | Sum | Product | Call | Choice | Group | Labelled
)
WRAPPERS = (Named, Negate, Group, Labelled)


class Band(Frozen, frozen=True):
    totals: Span
    name: str


class Mishap(Frozen, frozen=True):
    at_most: int
    name: Literal["fumble", "botch"]


class Omen(Frozen, frozen=True):
    """A name for the side's only throw showing exactly these faces."""

    faces: tuple[int, ...]
    name: str


class Side(Frozen, frozen=True, cache_hash=True):
    """One total: the roller's, an opponent's or a fixed target."""

    node: Node
    reading: str
    dice: int = 0
    """The fewest dice that one attempt throws."""
    rounding: Rounding = "down"
    twice: Literal["highest", "lowest"] | None = None
    mishap: Mishap | None = None
    levels: tuple[Band, ...] = ()
    omens: tuple[Omen, ...] = ()
    pool: bool = False
    """A bonus adds dice instead of points; `node` is then the Dice, if it has any."""
    counts: bool = False
    """The total is a number of successes."""
    notes: tuple[Text, ...] = ()
    sheets: tuple[int, ...] = ()
    """The ids of the sheets that it read."""
    abridged: bool = False
    """Its working was too long to show or keep, and `node` no longer gives its total."""
    second_chance: str = ""
    """The name of whatever lets this side be rolled once more if it fails or loses."""
    scheme: Scheme | None = None
    """With one, `node` is the main value, and the scheme gives the total."""
    pools: tuple[Dice, ...] = ()
    """The dice of the scheme's pools. The scheme says how many of each."""
    given: tuple[tuple[str, int], ...] = ()
    """The options and sheet values that the scheme reads."""
    value_ends: int = 0
    """Where the main value ends in the reading, ahead of any options."""
    has_lone_d20: bool = False
    symbols: Literal["", "too", "only"] = ""
    """Whether its dice show words, which are tallied, and whether they show nothing else."""

    @property
    def is_followed_up(self) -> bool:
        """Whether it is a follow-up, some of whose dice were thrown for an earlier roll."""
        keys = [each.key for each in self.scheme.follow_ups] if self.scheme else []
        return any(number for name, number in self.given if name in keys)

    @property
    def is_scored(self) -> bool:
        """Whether a contest compares something other than its total."""
        return self.scheme is not None and self.scheme.contest is not None

    @property
    def can_be_rolled(self) -> bool:
        """Whether `node` still gives its total. Abridging leaves that only to a pool."""
        return self.pool or not self.abridged


class Check(Frozen, frozen=True, cache_hash=True):
    """One roll. In a contest the higher side wins; otherwise `right` is the target, if any."""

    left: Side
    right: Side | None = None
    comparison: Comparison = ">="
    contest: bool = False
    difficulty: Text = ""
    """Where a named target came from: `Challenging at +3`."""
    implied: bool = False
    """The target is the game's usual one and was not typed."""
    comment: Text = ""

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.left, self.right) if self.right else (self.left,)

    @property
    def abridged(self) -> bool:
        return self.left.abridged or (self.right is not None and self.right.abridged)

    @property
    def has_second_chance(self) -> bool:
        """Whether a side may be rolled again. With no target nothing fails, so none is."""
        return self.right is not None and bool(self.left.second_chance or self.right.second_chance)


def children(node: Node) -> tuple[Node, ...]:
    if type(node) is Sum:
        return node.terms
    if type(node) is Dice:
        return (node.counted_by,) if node.counted_by else ()
    if isinstance(node, WRAPPERS):
        return (node.inner,)
    if type(node) is Product:
        return node.factors
    if type(node) is Call:
        return node.arguments
    if type(node) is Choice:
        return node.options
    if isinstance(node, Number | OpenDie):
        return ()
    assert_never(node)


def walk(node: Node) -> list[Node]:
    """The node and all below it, parents first."""
    found = [node]
    if type(node) is not Number:
        for child in children(node):
            found += walk(child)
    return found


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice | OpenDie) for part in walk(node))


def names_a_stat(node: Node) -> bool:
    return any(isinstance(part, Named) and part.role == "stat" for part in walk(node))


def terms_of(node: Node) -> list[Node]:
    """What is added up, looking through brackets and labels."""
    if type(node) is Sum:
        found = []
        for term in node.terms:
            found += terms_of(term)
        return found
    return terms_of(node.inner) if type(node) is Group or type(node) is Labelled else [node]


def outer_terms(node: Node) -> tuple[Node, ...]:
    return node.terms if type(node) is Sum else (node,)


def add(*nodes: Node) -> Node:
    terms = [term for node in nodes for term in outer_terms(node)]
    return terms[0] if len(terms) == 1 else Sum(tuple(terms))


def within(value: int, spans: tuple[Span, ...]) -> bool:
    return any(low <= value <= high for low, high in spans)
