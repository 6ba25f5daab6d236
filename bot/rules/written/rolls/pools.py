"""The pools of a game file's roll: `(value - hunger)d10!>=(again)`, or the dice in `2d6+value`."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.memo import Memo, by_key
from bot.dice.notation.as_typed.comparisons import parts_of
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.modifiers import build_dice, with_modifiers
from bot.dice.notation.parser import checked, parse
from bot.dice.notation.syntax import Atom, Chain, DiceTerm, Function, Minus, Modifier, Name, Parens
from bot.dice.schemes.parsing import negated, number
from bot.dice.schemes.scheme import Apply, Fact, Formula
from bot.dice.tree import Dice, Face, Number

_COUNT = re.compile(r"[0-9]{0,5}")
_NAMED_DIE = re.compile(r" *d\{ *([^{},]*[^\W\d][^{},]*?) *\}")
_MANY = "30"
"""Stands in for the count, so that `>=6` is read as counting dice and no keep is idle."""


class Pool(Struct, frozen=True):
    """As written. Its count and its brackets are formulas, to be resolved."""

    count: int | str | Formula
    pieces: tuple[str, ...]
    """The die and its modifiers, cut where a bracket stood."""
    holes: tuple[str, ...] = ()
    faces: tuple[Face, ...] = ()
    """Those of one of the game's own dice."""


def read_pool(text: str, dice: Mapping[str, tuple[Face, ...]]) -> Pool:
    pieces = _cut_at_brackets(checked(text))
    if pieces[0] or len(pieces) == 1:
        digits = _COUNT.match(pieces[0])
        assert digits
        count: int | str = int(digits[0] or 1)
        pieces[0] = pieces[0][digits.end() :]
    else:
        count, pieces = pieces[1], pieces[2:]
    faces: tuple[Face, ...] = ()
    if (named := _NAMED_DIE.match(pieces[0])) and name_key(named[1]) in dice:
        faces, pieces[0] = dice[name_key(named[1])], "d2" + pieces[0][named.end() :]
    elif named and not re.search(r"\bto\b", named[1]):
        raise Refusal("There is no die called {name:code} under `[dice]`.", name=named[1])
    return Pool(count, tuple(pieces[::2]), tuple(pieces[1::2]), faces)


def _cut_at_brackets(text: str) -> list[str]:
    """The text outside and inside the outermost brackets, by turns."""
    pieces, depth, start = [], 0, 0
    for at, sign in enumerate(shadow(text)):
        depth += (sign == "(") - (sign == ")")
        if (sign, depth) in (("(", 1), (")", 0)):
            pieces.append(text[start:at])
            start = at + 1
        if depth < 0:
            break
    if depth:
        raise Refusal("The brackets of {text:code} do not pair up.", text=text)
    return [*pieces, text[start:]]


def dice_of(pool: Pool, numbers: Sequence[int]) -> Dice:
    """One die of the pool, given what its brackets come to."""
    text = "".join(f"{piece}{n}" for piece, n in zip(pool.pieces, [*numbers, ""], strict=True))
    return _dice[text.strip(), pool.faces]


def _is_switched_off(modifier: Modifier, dice: Dice) -> bool:
    """An option may ask to explode on a face that the die lacks, or to drop no dice."""
    if modifier.kind == "EXPLODE":
        return (parts_of(modifier)[2] or 0) > dice.high
    return modifier.text.strip() in ("dl0", "dh0")


def _built(text: str, faces: tuple[Face, ...]) -> Dice:
    try:
        roll, *more = parse(checked(_MANY + text))
    except Refusal:
        roll, more = None, []
    chain = roll.left.chain if roll and not (more or roll.right or roll.words) else ()
    term = chain[0].atom if len(chain) == 1 else None
    if not isinstance(term, DiceTerm) or term.count != int(_MANY) or term.sides in ("66", "666"):
        raise Refusal(
            "A pool is one kind of dice, such as `2d6` or `(value)d10!`, and I can't read "
            "{text:code} as that. Put any sum in `total`.",
            text=text,
        )
    dice = build_dice(DiceTerm(1, term.sides), 1, None, False)
    if faces:
        dice = Dice(1, 1, len(faces), "d{…}", listed=faces)
    modifiers = tuple(each for each in term.modifiers if not _is_switched_off(each, dice))
    unfixed = replace(dice, count=int(_MANY), counted_by=Number(0))
    modified = with_modifiers(unfixed, replace(term, modifiers=modifiers))
    return replace(modified, count=1, counted_by=None)


_dice = Memo[tuple[str, tuple[Face, ...]], Dice](lambda key: _built(*key), by_key)


class Sum:
    """Reads ordinary notation as a formula, taking each of its dice terms out as a pool."""

    def __init__(self) -> None:
        self.pools: dict[str, Pool] = {}

    def formula(self, chain: Chain) -> Formula:
        terms: list[tuple[str, Formula]] = []
        for link in chain:
            part = self._atom(link.atom)
            if link.operator in "*/":
                sign, before = terms.pop()
                terms.append((sign, Apply(link.operator, (before, part))))
            else:
                terms.append((link.operator, part))
        parts = tuple(negated(part) if sign == "-" else part for sign, part in terms)
        return parts[0] if len(parts) == 1 else Apply("+", parts)

    def _atom(self, atom: Atom) -> Formula:
        match atom:
            case Number():
                return number(atom.value)
            case Name(character="", column=None):
                return Fact(atom.text)
            case Parens():
                return self.formula(atom.chain)
            case Minus():
                return negated(self._atom(atom.atom))
            case Function():
                return Apply(atom.name, tuple(map(self.formula, atom.arguments)))
            case DiceTerm():
                count = atom.count if isinstance(atom.count, int) else self._atom(atom.count)
                name = f"die {len(self.pools) + 1}" if self.pools else "die"
                text = " ".join(["d" + atom.sides, *(each.text for each in atom.modifiers)])
                self.pools[name] = Pool(count, (text,))
                return Fact(name)
        raise Refusal(
            "`roll` takes dice, numbers, names and arithmetic. For more, give `dice` and a `total`."
        )
