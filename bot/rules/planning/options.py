"""What may be added to any roll: `adv`, `dis`, `critonly` and outcomes."""

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.notation.syntax import RollSyntax
from bot.dice.pools import criticals_only
from bot.dice.schemes.outcomes import read_outcomes
from bot.dice.schemes.scheme import Scheme
from bot.dice.tree import Check, Comparison, Number, Side


def with_own_options(roll: RollSyntax) -> RollSyntax:
    """Give the left side what was typed after its target, as in `sr 12 vs 3 limit 5 adv`."""
    left, right = roll.left, roll.right
    assert right
    if all(type(link.atom) is Number for link in right.chain) and not right.invokes:
        settings, options = right.settings, right.options
    else:
        twice = [each for each in right.options if each != "critonly"]
        settings, options = (), () if left.options or right.invokes else tuple(twice)
    left = replace(left, settings=left.settings + settings, options=left.options + options)
    if not (right.chain or right.invokes or right.style):  # As in `coc 53 vs hard`.
        return replace(roll, left=left, right=None, comparison=None)
    return replace(
        roll,
        left=left,
        right=replace(
            right,
            settings=right.settings[len(settings) :],
            options=tuple(each for each in right.options if each not in options),
        ),
    )


def with_outcomes(check: Check, outcomes: str) -> Check:
    """Judge a roll by its total alone, in place of any target that its game implies."""
    if check.left.scheme or (check.right and not check.implied):
        raise Refusal("That roll is judged already, so leave out its target or its outcomes.")
    require_total(check.left)
    scheme = Scheme(degrees=read_outcomes(outcomes))
    return Check(replace(check.left, scheme=scheme, mishap=None), comment=check.comment)


def require_total(side: Side) -> None:
    if side.symbols == "only":
        raise Refusal(
            "{roll:code} shows only words, so it has no total to judge. To count a face, write it "
            "as `1` and the others as `0`.",
            roll=side.reading,
        )


def split_options(
    before: tuple[str, ...], after: tuple[str, ...], right: Side
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Share the options out between the right side and the left, in that order.

    Advantage after `vs` is still the left side's, unless that already has its own.
    """
    twice_before = any(option != "critonly" for option in before)
    theirs = tuple(
        option
        for option in after
        if (right.pool if option == "critonly" else twice_before and right.dice)
    )
    return theirs, before + tuple(option for option in after if option not in theirs)


def with_options(side: Side, options: tuple[str, ...], comparison: Comparison) -> Side:
    if "critonly" in options:
        side = criticals_only(side)
    twice = [option for option in options if option != "critonly"]
    if not twice:
        return side
    if len(twice) > 1:
        raise Refusal("Give `adv` or `dis` once. If they cancel out, leave out both.")
    if not side.dice or comparison == "=" or side.symbols == "only":
        raise Refusal(
            "{option:code} would do nothing: no throw of this is better than another.",
            option=twice[0],
        )
    highest = (twice[0] == "adv") == (comparison[0] == ">")
    if highest and side.twice == "lowest":  # The roller's state cancels it.
        return replace(side, twice=None, reading=f"{side.reading} {twice[0]}")
    return replace(
        side, twice="highest" if highest else "lowest", reading=f"{side.reading} {twice[0]}"
    )
