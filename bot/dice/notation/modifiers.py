"""A dice term's modifiers, checked against its faces. One that would do nothing is refused."""

from collections import defaultdict
from typing import Literal

from bot.core.markup import code
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.memo import Memo, by_key
from bot.dice.notation.comparisons import (
    ambiguous,
    bare_comparison,
    dice_kept,
    keep_of,
    parts_of,
    span_of,
    total_may_be_meant,
)
from bot.dice.notation.syntax import DiceTerm, Modifier
from bot.dice.tree import UNBOUNDED, Dice, Explode, Keep, Node, Reroll, Score, Span

_EXPLOSIONS: dict[str, Literal["extra", "compound", "penetrate"]] = {
    "!": "extra",
    "e": "extra",
    "!!": "compound",
    "!p": "penetrate",
}
_STEPS = {"DROP": "KEEP", "COMPARE": "COUNT"}


def faces_of(sides: str, tens_from_zero: bool) -> Span:
    if sides == "f":
        return -1, 1
    number = 100 if sides == "%" else int(sides)
    if number < 1:
        raise Refusal(f"{code('d' + sides)} has no sides. A die needs at least one side.")
    if number > limits.MAX_SIDES:
        raise Refusal(f"A die may have up to {limits.MAX_SIDES:,} sides.")
    return (0, 9) if number == 10 and tens_from_zero else (1, number)


def build_dice(term: DiceTerm, count: int, counted_by: Node | None, tens_from_zero: bool) -> Dice:
    return _built[term, count, counted_by, tens_from_zero]


_built = Memo[tuple[DiceTerm, int, Node | None, bool], Dice](lambda key: _build(*key), by_key)


def _build(term: DiceTerm, count: int, counted_by: Node | None, tens_from_zero: bool) -> Dice:
    low, high = faces_of(term.sides, tens_from_zero)
    suffix = "dF" if term.sides == "f" else "d" + term.sides
    if not term.modifiers:
        return Dice(count, low, high, suffix, counted_by=counted_by)

    steps: defaultdict[str, list[Modifier]] = defaultdict(list)
    for modifier in term.modifiers:
        alike = steps[_STEPS.get(modifier.kind, modifier.kind)]
        if modifier in alike and modifier.kind in ("REROLL", "EXPLODE", "FAILURE"):
            raise _idle(modifier, "it is given twice")
        alike.append(modifier)
    if "POOL" in steps:
        raise pool_arithmetic()
    faces = low, high
    reroll = _reroll(steps["REROLL"], faces) if "REROLL" in steps else None
    explode = _explode(steps["EXPLODE"], faces, reroll) if "EXPLODE" in steps else None
    values = _reach(faces, explode)
    clamp = _clamp(steps["CLAMP"], values) if "CLAMP" in steps else None
    fixed = counted_by is None and not (explode and explode.kind != "compound")
    if fixed and not isinstance(term.count, int) and "KEEP" in steps:
        # `(agi)d6kh3` is sound even on a sheet whose AGI leaves nothing to drop.
        steps["KEEP"] = [each for each in steps["KEEP"] if keep_of(each).leaves(count) < count]
    keeps = keeps_of(steps["KEEP"], count if fixed else None) if "KEEP" in steps else ()
    scores: tuple[Score, ...] = ()
    if "COUNT" in steps or "FAILURE" in steps:
        compare = bare_comparison(term)
        left = dice_kept(term) or count
        if compare and left != 1 and total_may_be_meant(left, low, high, compare):
            raise ambiguous(term, compare.text)
        scores = _scores(steps["COUNT"], steps["FAILURE"], _clamped(values, clamp))

    for step in ("REROLL", "EXPLODE", "CLAMP", "KEEP", "COUNT", "FAILURE"):
        for modifier in steps.get(step, ()):
            # Side by side, `!` and `!5` would read as `!!5`.
            suffix += " " * (suffix[-1] == modifier.text[0] == "!") + _spelled(modifier)
    return Dice(count, low, high, suffix, reroll, explode, clamp, keeps, scores, counted_by)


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
            raise Refusal(f"{code(modifier.text)} would leave no dice. To add dice, use `+`.")
        if keep.number == 0 or (left is not None and left == count):
            raise _idle(modifier, f"it keeps all {count or ''}".strip() + ", so throw more dice")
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
    return modifier.text


def _idle(modifier: Modifier, why: str) -> Refusal:
    return Refusal(f"{code(modifier.text)} would do nothing here: {why}.")


def _matching(modifier: Modifier, values: Span, advice: str = "") -> Span:
    _, comparison, number = parts_of(modifier)
    low, high = (values[1], values[1]) if number is None else span_of(comparison, number)
    low, high = max(low, values[0]), min(high, values[1])
    if low > high:
        top = "upwards" if values[1] == UNBOUNDED else f"to {values[1]}"
        raise _idle(modifier, f"the die reads {values[0]} {top}{advice}")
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
        raise Refusal(f"{code(modifiers[-1].text)} would reroll every face, for ever.")
    return reroll


def _explode(modifiers: list[Modifier], faces: Span, reroll: Reroll | None) -> Explode:
    kinds = {_EXPLOSIONS.get(parts_of(modifier)[0], "extra") for modifier in modifiers}
    if len(kinds) > 1:
        raise Refusal("Dice explode in one way only: choose `!`, `!!` or `!p`.")
    advice = ". For a target use `vs`; to count dice use `count`"
    spans = tuple([_matching(modifier, faces, advice) for modifier in modifiers])
    never_stand = reroll.faces if reroll and not reroll.once else ()
    if _covers(spans + never_stand, faces):
        raise Refusal(f"{code(modifiers[-1].text)} would explode on every face, for ever.")
    for modifier, span in zip(modifiers, spans, strict=True):
        if never_stand and _covers(never_stand, span):
            raise _idle(modifier, "those faces are always rerolled")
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
            raise _idle(modifier, "no die goes past it")
    if least > most:
        raise Refusal(f"A die cannot be at least {least} and at most {most}.")
    return least, most


def _clamped(values: Span, clamp: Span | None) -> Span:
    least, most = clamp or (-UNBOUNDED, UNBOUNDED)
    return min(max(values[0], least), most), min(max(values[1], least), most)


def _scores(counts: list[Modifier], failures: list[Modifier], values: Span) -> tuple[Score, ...]:
    if not counts:
        raise _idle(failures[0], "say what counts as a success first, as in `5d10>=8f1`")
    if len(counts) > 1:
        raise Refusal(
            f"{code(counts[1].text)} is a second comparison on the same dice. To need a number "
            "of successes, use `vs`."
        )
    return (
        Score(_matching(counts[0], values), 1),
        *[Score(_matching(failure, values), -1) for failure in failures],
    )
