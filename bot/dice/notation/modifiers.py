"""A dice term's modifiers, checked against its faces. Most that do nothing are refused."""

from collections import defaultdict
from typing import Literal, assert_never, get_args

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.memo import Memo, by_key
from bot.dice.notation.as_typed.comparisons import (
    ambiguous,
    bare_comparison,
    dice_kept,
    keep_of,
    parts_of,
    span_of,
    total_may_be_meant,
)
from bot.dice.notation.listed import listed_die, value_span
from bot.dice.notation.syntax import DiceTerm, Modifier, ModifierKind
from bot.dice.tree import UNBOUNDED, Dice, Explode, Keep, Node, Reroll, Score, Span

_EXPLOSIONS: dict[str, Literal["extra", "compound", "penetrate"]] = {
    "!": "extra",
    "e": "extra",
    "!!": "compound",
    "!p": "penetrate",
}
_ORDER: tuple[ModifierKind, ...] = get_args(ModifierKind)
_APPLIED_WITH: dict[ModifierKind, ModifierKind] = {
    "DROP": "KEEP",
    "COMPARE": "COUNT",
    "FAILURE": "COUNT",
}


def faces_of(sides: str, tens_from_zero: bool) -> Span:
    if sides == "f":
        return -1, 1
    number = 100 if sides == "%" else int(sides)
    if number < 1:
        raise Refusal("{die:code} has no sides. A die needs at least one side.", die="d" + sides)
    if number > limits.MAX_SIDES:
        raise Refusal("A die may have up to {most:,} sides.", most=limits.MAX_SIDES)
    return (0, 9) if number == 10 and tens_from_zero else (1, number)


def build_dice(term: DiceTerm, count: int, counted_by: Node | None, tens_from_zero: bool) -> Dice:
    return _built[term, count, counted_by, tens_from_zero]


_built = Memo[tuple[DiceTerm, int, Node | None, bool], Dice](lambda key: _build(*key), by_key)


def _build(term: DiceTerm, count: int, counted_by: Node | None, tens_from_zero: bool) -> Dice:
    if term.sides[-1] in "}｝":
        dice = replace(listed_die(term.sides), count=count, counted_by=counted_by)
    else:
        suffix = "dF" if term.sides == "f" else "d" + term.sides
        dice = Dice(count, *faces_of(term.sides, tens_from_zero), suffix, counted_by=counted_by)
    return with_modifiers(dice, term) if term.modifiers else dice


def with_modifiers(dice: Dice, term: DiceTerm) -> Dice:
    suffix = dice.suffix
    steps: defaultdict[ModifierKind, list[Modifier]] = defaultdict(list)
    for modifier in term.modifiers:
        alike = steps[_APPLIED_WITH.get(modifier.kind, modifier.kind)]
        if modifier in alike and modifier.kind in ("REROLL", "EXPLODE", "FAILURE"):
            raise Refusal(
                "{typed:code} would do nothing here: it is given twice.", typed=modifier.text
            )
        alike.append(modifier)
    for kind in sorted(steps, key=_ORDER.index):
        dice, applied = _modified(dice, kind, steps[kind], term)
        for modifier in applied:
            # Side by side, `!` and `!5` would read as `!!5`.
            suffix += " " * (suffix[-1] == modifier.text[0] == "!") + _spelled(modifier)
    return replace(dice, suffix=suffix)


def _modified(
    dice: Dice, kind: ModifierKind, given: list[Modifier], term: DiceTerm
) -> tuple[Dice, list[Modifier]]:
    """Apply the modifiers of one step. Return the dice, and the modifiers to write after them."""
    faces = value_span(dice)
    if dice.listed and (kind in ("REROLL", "EXPLODE") or faces == (0, 0)):
        raise Refusal("{typed:code} does not work on these listed faces.", typed=given[0].text)
    match kind:
        case "POOL":
            raise pool_arithmetic()
        case "REROLL":
            return replace(dice, reroll=_reroll(given, faces)), given
        case "EXPLODE":
            return replace(dice, explode=_explode(given, faces, dice.reroll)), given
        case "CLAMP":
            return replace(dice, clamp=_clamp(given, _reach(faces, dice.explode))), given
        case "KEEP" | "DROP":
            count, explode = dice.count, dice.explode
            fixed = dice.counted_by is None and not (explode and explode.kind != "compound")
            if fixed and not isinstance(term.count, int):
                # `(agi)d6kh3` is sound even on a sheet whose AGI leaves nothing to drop.
                given = [each for each in given if keep_of(each).leaves(count) < count]
            return replace(dice, keeps=keeps_of(given, count if fixed else None)), given
        case "COUNT" | "COMPARE" | "FAILURE":
            compare = bare_comparison(term)
            left = dice_kept(term) or dice.count
            if compare and left != 1 and total_may_be_meant(left, *faces, compare):
                raise ambiguous(term, compare.text)
            counts = [each for each in given if each.kind != "FAILURE"]
            failures = [each for each in given if each.kind == "FAILURE"]
            values = _clamped(_reach(faces, dice.explode), dice.clamp)
            return replace(dice, scores=_scores(counts, failures, values)), counts + failures
    assert_never(kind)


def pool_arithmetic() -> Refusal:
    return Refusal(
        "A pool only takes dice added or removed, as in `4d12 s6 c10 +1`. Set it against a number "
        "or another pool with `vs`."
    )


def keeps_of(modifiers: list[Modifier], count: int | None) -> tuple[Keep, ...]:
    keeps = []
    for modifier in modifiers:
        keep = keep_of(modifier)
        left = None if count is None else keep.leaves(count)
        if left == 0 or (keep.number == 0 and not keep.drop):
            raise Refusal(
                "{typed:code} would leave no dice. To add dice, use `+`.", typed=modifier.text
            )
        if keep.number and count and count > 1 and left == count:
            continue  # Keeping all of several dice is an everyday roll in roll-and-keep games.
        if keep.number == 0 or (left is not None and left == count):
            raise Refusal(
                "{typed:code} would do nothing here: it keeps all {count}, so throw more dice."
                if count
                else "{typed:code} would do nothing here: it keeps all, so throw more dice.",
                typed=modifier.text,
                count=count or 0,
            )
        keeps.append(keep)
        count = left
    return tuple(keeps)


def _spelled(modifier: Modifier) -> str:
    match modifier.kind:
        case "COMPARE":
            return " count" + modifier.text
        case "COUNT":
            return " " + modifier.text
        case "KEEP" | "DROP":
            keep = keep_of(modifier)
            return f"{'kd'[keep.drop]}{'lh'[keep.highest]}{keep.number}"
        case "POOL" | "REROLL" | "EXPLODE" | "CLAMP" | "FAILURE":
            return modifier.text
    assert_never(modifier.kind)


def _matching(modifier: Modifier, values: Span, advice: Message | None = None) -> Span:
    """Those of a die's values that the modifier picks out. Refuse it if there are none."""
    _, comparison, number = parts_of(modifier)
    low, high = (values[1], values[1]) if number is None else span_of(comparison, number)
    low, high = max(low, values[0]), min(high, values[1])
    if low > high:
        raise Refusal(
            "{typed:code} would do nothing here: the die reads {low:raw} upwards."
            if values[1] == UNBOUNDED
            else "{typed:code} would do nothing here: the die reads {low:raw} to {high:raw}.",
            typed=modifier.text,
            low=str(values[0]),
            high=str(values[1]),
        ).plus(advice)
    return low, high


def _covers(spans: tuple[Span, ...], whole: Span) -> bool:
    reached = whole[0]
    for low, high in sorted(spans):
        if low <= reached:
            reached = max(reached, high + 1)
    return reached > whole[1]


def _reroll(modifiers: list[Modifier], faces: Span) -> Reroll:
    once = {modifier.text.startswith("ro") for modifier in modifiers}
    if len(once) > 1:
        raise Refusal("Reroll either once (`ro`) or until clear (`r`), not both.")
    reroll = Reroll(tuple([_matching(modifier, faces) for modifier in modifiers]), once.pop())
    if not reroll.once and _covers(reroll.faces, faces):
        raise Refusal("{typed:code} would reroll every face, for ever.", typed=modifiers[-1].text)
    return reroll


def _explode(modifiers: list[Modifier], faces: Span, reroll: Reroll | None) -> Explode:
    kinds = {_EXPLOSIONS.get(parts_of(modifier)[0], "extra") for modifier in modifiers}
    if len(kinds) > 1:
        raise Refusal("Dice explode in one way only: choose `!`, `!!` or `!p`.")
    advice = msg("For a target use `vs`; to count dice use `count`.")
    spans = tuple([_matching(modifier, faces, advice) for modifier in modifiers])
    never_stand = reroll.faces if reroll and not reroll.once else ()
    if _covers(spans + never_stand, faces):
        raise Refusal(
            "{typed:code} would explode on every face, for ever.", typed=modifiers[-1].text
        )
    for modifier, span in zip(modifiers, spans, strict=True):
        if never_stand and _covers(never_stand, span):
            raise Refusal(
                "{typed:code} would do nothing here: those faces are always rerolled.",
                typed=modifier.text,
            )
    return Explode(spans, kinds.pop())


def _reach(faces: Span, explode: Explode | None) -> Span:
    """The values that one die can have before it is clamped."""
    if explode is None or explode.kind == "extra":
        return faces
    if explode.kind == "penetrate":
        return faces[0] - 1, faces[1]
    return faces[0] if faces[0] >= 0 else -UNBOUNDED, UNBOUNDED


def _clamp(modifiers: list[Modifier], values: Span) -> Span:
    least, most = -UNBOUNDED, UNBOUNDED
    for modifier in modifiers:
        word, _, number = parts_of(modifier)
        if number is None or abs(number) > limits.MAX_SIDES**2 // 100:
            raise limits.too_large()
        if word.startswith("mi") and number > max(least, values[0]):
            least = number
        elif word.startswith("ma") and number < min(most, values[1]):
            most = number
        else:
            raise Refusal(
                "{typed:code} would do nothing here: no die goes past it.", typed=modifier.text
            )
    if least > most:
        raise Refusal(
            "A die cannot be at least {least:raw} and at most {most:raw}.",
            least=str(least),
            most=str(most),
        )
    return least, most


def _clamped(values: Span, clamp: Span | None) -> Span:
    least, most = clamp or (-UNBOUNDED, UNBOUNDED)
    return min(max(values[0], least), most), min(max(values[1], least), most)


def _scores(counts: list[Modifier], failures: list[Modifier], values: Span) -> tuple[Score, ...]:
    if not counts:
        raise Refusal(
            "{typed:code} would do nothing here: say what counts as a success first, as in "
            "`5d10>=8f1`.",
            typed=failures[0].text,
        )
    if len(counts) > 1:
        raise Refusal(
            "{typed:code} is a second comparison on the same dice. To need a number "
            "of successes, use `vs`.",
            typed=counts[1].text,
        )
    return (
        Score(_matching(counts[0], values), 1),
        *[Score(_matching(failure, values), -1) for failure in failures],
    )
