"""What a character's state does to a roll, and a roll built from its parts instead of from text.

A game says the first once, in `Game.influence`. Planning applies it to every check of that game,
whether it was typed, tapped on a card, asked for or made by an action.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, Text
from bot.dice.notation.syntax import Atom, Chain, Function, Keyword, Link, Name, SideSyntax
from bot.dice.pools import with_more_dice
from bot.dice.tree import Dice, Labelled, Negate, Node, Number, Side, add
from bot.rules.planning.names import HouseRules
from bot.sheets.changing.changes import Change
from bot.sheets.character import Character

Term: TypeAlias = tuple[int, str]
"""A number in a sum, and what it is for: a name from the sheet, or a `term`."""


class Trial(Struct, frozen=True):
    """Someone about to roll."""

    who: Character
    abilities: tuple[str, ...]
    """The stats and skills that they roll, by their proper names."""
    named: frozenset[str] = frozenset()
    """Every name of their sheet that is in the roll already."""
    using: str = ""
    """The weapon or tool, where an action knows it."""
    house: HouseRules = ()


class Influence(Frozen, frozen=True):
    terms: tuple[Term, ...] = ()
    """Added to the total, or to a pool as dice."""
    second_chance: str = ""
    """The name of whatever lets a failure be rolled once more."""
    notes: tuple[Text, ...] = ()
    worse_of_two: bool = False
    """It is rolled twice and the worse kept. `adv` cancels that."""
    barred: Message | None = None
    """Why the roller cannot make it as they now are, unless a GM has allowed them to act."""


EXERT_CONTROL = "exert"


class Exertion(Frozen, frozen=True):
    """Something that a character can pay for beforehand, to add to one of the game's checks."""

    label: Message
    """For a button that rolls with it."""
    words: str
    """A pattern for the words that ask for it after a roll."""
    price: Message
    """What it costs and gives, or why this character cannot have it."""
    terms: tuple[Term, ...] = ()
    """With none, it cannot be had."""
    costs: tuple[Change, ...] = ()


def influenced(side: Side, influence: Influence) -> Side:
    """The reading stays as it was asked for, so that typing it again counts nothing twice."""
    terms = [each for each in influence.terms if each[0]]
    if terms and side.pool and isinstance(side.node, Dice):
        pool = with_more_dice(side.node, sum(amount for amount, _ in terms))
        side = replace(side, node=pool, dice=pool.count)
    elif terms:
        side = replace(side, node=add(side.node, *map(_node, terms)))
    if influence.notes:
        side = replace(side, notes=(*side.notes, *influence.notes))
    if side.dice and (influence.second_chance or influence.worse_of_two):
        side = replace(side, second_chance=influence.second_chance)
        side = replace(side, twice="lowest") if influence.worse_of_two else side
    return side


def _node(term: Term) -> Node:
    amount, label = term
    node = Labelled(Number(abs(amount)), label) if label else Number(abs(amount))
    return Negate(node) if amount < 0 else node


class Average(Struct, frozen=True):
    parts: Sequence["Part"]


Part: TypeAlias = str | int | Term | Average | Atom
"""A name on the sheet, a number, a labelled number, or dice. An empty name or a 0 is left out."""


def side_syntax(parts: Iterable[Part], style: str = "", options: Iterable[str] = ()) -> SideSyntax:
    """What the parser would make of these parts, had they been typed with `+` between them."""
    names: list[Name] = []
    marks = [style] if style else []

    def link(part: Part) -> Link:
        if isinstance(part, int | tuple):
            amount, label = (part, "") if isinstance(part, int) else part
            return Link("-" if amount < 0 else "+", Number(abs(amount)), label)
        if isinstance(part, str | Name):
            names.append(Name(part) if isinstance(part, str) else part)
            return Link("+", names[-1])
        if isinstance(part, Average):
            averaged: list[Chain] = [(link(each),) for each in part.parts]
            return Link("+", Function("avg", tuple(averaged))) if averaged[1:] else averaged[0][0]
        if isinstance(part, Keyword):
            marks.append(part.word)
        return Link("+", part)

    chain = tuple(link(part) for part in parts if (part[0] if isinstance(part, tuple) else part))
    return SideSyntax(
        chain or (link(0),), style, tuple(filter(None, options)), tuple(marks), tuple(names)
    )
