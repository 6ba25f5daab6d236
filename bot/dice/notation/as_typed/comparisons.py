"""Whether a comparison straight after dice counts them or sets a target."""

import re
from functools import lru_cache
from math import comb

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.arithmetic import bounded
from bot.dice.notation.syntax import Braces, Chain, DiceTerm, Link, Modifier, SideSyntax
from bot.dice.tree import UNBOUNDED, Comparison, Keep, Number, Span

COMPARISONS: dict[str, Comparison] = {
    ">=": ">=",
    "=>": ">=",
    "<=": "<=",
    "=<": "<=",
    ">": ">",
    "<": "<",
    "=": "=",
    "==": "=",
}
_PARTS = re.compile(r"([a-z!]*)([<>=]*)(-?\d+)?\+?")


@lru_cache(maxsize=512)
def parts_of(modifier: Modifier) -> tuple[str, Comparison, int | None]:
    """Split a modifier into its word, comparison and number: `ro<=2` is `ro`, `<=` and 2."""
    parts = _PARTS.fullmatch(modifier.text)
    assert parts is not None
    return parts[1], COMPARISONS[parts[2] or "="], int(parts[3]) if parts[3] else None


def span_of(comparison: Comparison, number: int) -> Span:
    number = max(-UNBOUNDED + 1, min(number, UNBOUNDED - 1))
    low = -UNBOUNDED if comparison[0] == "<" else number + (comparison == ">")
    high = UNBOUNDED if comparison[0] == ">" else number - (comparison == "<")
    return low, high


def keep_of(modifier: Modifier) -> Keep:
    word, _, number = parts_of(modifier)
    return Keep(1 if number is None else number, word == "k" or word[-1] == "h", word[0] != "k")


def dice_kept(term: DiceTerm) -> int | None:
    """How many dice the term ends with, explosions aside; None when a sheet or a roll decides."""
    count = term.count if isinstance(term.count, int) else None
    for modifier in term.modifiers:
        if modifier.kind in ("KEEP", "DROP"):
            keep = keep_of(modifier)
            count = keep.leaves(count) if count is not None else None if keep.drop else keep.number
    return count


def bare_comparison(term: DiceTerm) -> Modifier | None:
    """Find a comparison like that in `5d10>=8`, with no `count` or `f` to say that it counts."""
    kinds = [modifier.kind for modifier in term.modifiers]
    if "COMPARE" not in kinds or "FAILURE" in kinds:
        return None
    return term.modifiers[kinds.index("COMPARE")]


def ambiguous(term: DiceTerm, comparison: str) -> Refusal:
    others = "".join(modifier.text for modifier in term.modifiers if modifier.kind != "COMPARE")
    dice = f"{term.count if isinstance(term.count, int) else '(…)'}d{term.sides}{others}"
    total, counting = f"{dice} vs {comparison.removeprefix('>=')}", f"{dice} count{comparison}"
    return Refusal(
        "{typed:code} could compare the total or each die. For the total write {total:code}; to "
        "count dice write {counting:code}.",
        typed=dice + comparison,
        total=total,
        counting=counting,
    ).retyped(dice + comparison, total, counting)


def split_at_target(
    left: SideSyntax, comparison: Comparison | None, right: SideSyntax | None, bare: bool
) -> tuple[SideSyntax, Comparison | None, SideSyntax | None]:
    """Cut `d20>=10+2` in two, and refuse a comparison that could go either way."""
    only_counts_so_far = True
    for index, link in enumerate(left.chain):
        term = link.atom
        compare = bare_comparison(term) if isinstance(term, DiceTerm) and term.modifiers else None
        if isinstance(term, DiceTerm) and compare:
            if dice_kept(term) == 1 and right is None and compare is term.modifiers[-1]:
                _, comparison, number = parts_of(compare)
                die = replace(link, atom=replace(term, modifiers=term.modifiers[:-1]))
                target: Chain = (
                    Link("+", Number.of(bounded(number or 0))),
                    *left.chain[index + 1 :],
                )
                right = replace(left, chain=target, style="", options=(), marks=())
                return replace(left, chain=(*left.chain[:index], die)), comparison, right
            if not only_counts_so_far:
                raise ambiguous(term, compare.text)
        else:
            only_counts_so_far = False
    last = left.chain[-1].atom if left.chain else None
    if bare and right and isinstance(last, DiceTerm) and dice_kept(last) != 1:
        scored = any(modifier.kind in ("COUNT", "COMPARE", "POOL") for modifier in last.modifiers)
        if not scored and not left.options and not left.chain[-1].label:
            raise ambiguous(last, f"{comparison}…")
    if bare and isinstance(last, Braces) and len(last.options) > 1 and not last.modifiers:
        raise Refusal(
            "A comparison straight after braces could be with the total or with each part. For "
            "the total write `vs`; for each part, separate the rolls with `;`."
        )
    return left, comparison, right


def total_may_be_meant(count: int, low: int, high: int, compare: Modifier) -> bool:
    """Whether comparing the total would be a real question, not a foregone conclusion."""
    _, comparison, number = parts_of(compare)
    if number is None or not low <= number <= high or low < 0:
        return True
    highest_low_total = number - (comparison in (">=", "<"))
    spare = highest_low_total - count * low
    if spare < 0:
        return False
    if count <= 2:
        return True
    if count > 20:
        return False
    ways, throws = comb(spare + count, count), (high - low + 1) ** count
    # Nobody sets a target that 19 throws in 20 meet, but roll-under games do try long shots.
    return bool(ways * (20 if comparison[0] == ">" else 100) > throws)
