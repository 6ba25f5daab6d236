"""Outcomes that go by the total alone: `10+ Hit; 7-9 Weak hit; else Miss`."""

import re
from functools import lru_cache

from bot.core.markup import one_line
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import tidy
from bot.dice.notation.ranges import leading_range
from bot.dice.schemes.scheme import TOTAL, Apply, Degree, Fact, Formula
from bot.dice.tree import UNBOUNDED, Span

MAX_DEGREES = 16
MAX_NAME = 40
_ELSE = re.compile(r"(?:else|otherwise)\b[:, ]*", re.IGNORECASE)
# Other signs part two outcomes only where another range follows them.
_BETWEEN = re.compile(
    r"[;\n]|(?:[,|]|(?<![0-9])/|\. )(?= *(?:[-<>=≤≥]*[0-9]|else\b|otherwise\b))", re.IGNORECASE
)
_ANOTHER = re.compile(r" (?:[0-9]+(?:[-+]|[-–][0-9]+)|else|otherwise):? [^\W\d]")
_FAILS = re.compile(r"(?<!near )(?<!no )\b(?:miss|fail|fumbl|botch|whiff|disaster)", re.IGNORECASE)
_EVERY_TOTAL = (-UNBOUNDED, UNBOUNDED)


@lru_cache(maxsize=256)
def read_outcomes(text: str) -> tuple[Degree, ...]:
    """The first that fits a total is its outcome.

    If any is called a miss, a failure or the like, those fail and the others succeed.
    """
    listed = [_outcome(part) for part in map(tidy, _BETWEEN.split(text)) if part]
    if not 0 < len(listed) <= MAX_DEGREES:
        raise Refusal(
            "Give 1 to {most} outcomes, as in `10+ Hit; 7-9 Weak hit; else Miss`.", most=MAX_DEGREES
        )
    if len(listed) == 1 and _ANOTHER.search(listed[0][1]):
        raise Refusal("Put `;` between outcomes, as in `10+ Hit; 7-9 Weak hit; else Miss`.")
    for at, (span, name) in enumerate(listed):
        for (low, high), earlier in listed[:at]:
            if low <= span[0] and span[1] <= high:
                raise Refusal(
                    "{name:code} could never come up, since {earlier:code} takes all its totals. "
                    "Put it first.",
                    name=name,
                    earlier=earlier,
                )
    is_judged = any(_FAILS.search(name) for _, name in listed)
    return tuple(
        Degree(
            name,
            ("failure" if _FAILS.search(name) else "success") if is_judged else None,
            _within(span),
        )
        for span, name in listed
    )


def _outcome(part: str) -> tuple[Span, str]:
    otherwise = _ELSE.match(part)
    span, end = (_EVERY_TOTAL, otherwise.end()) if otherwise else leading_range(part) or (None, 0)
    name = one_line(part[end:])
    if span is None or not 0 < len(name) <= MAX_NAME:
        raise Refusal(
            "I can't read {typed:code40} as an outcome. Give its totals and then a name of up to "
            "{most} letters: `10+ Hit`, `7-9 Weak hit` or `else Miss`.",
            typed=part,
            most=MAX_NAME,
        )
    return span, name


def _within(span: Span) -> Formula:
    tests = [
        Apply(comparison, (Fact(TOTAL), edge))
        for comparison, edge in zip((">=", "<="), span, strict=True)
        if abs(edge) != UNBOUNDED
    ]
    return Apply("and", tuple(tests)) if len(tests) == 2 else next(iter(tests), 1)
