"""What a roll is held against, and how it came out."""

from typing import assert_never

from bot.core.markup import escape
from bot.core.message import Message, Text, msg
from bot.dice.rolling.results import Result
from bot.dice.tree import Comparison, Outcome
from bot.render.wording import cached_by_language, tr, tr_term, word

_GAP = "\0"
"""Stands for a number in a phrase that is worded once and then filled in for every roll."""
_SIGNS = {">=": "", ">": "> ", "<=": "≤ ", "<": "< "}
_NAMES: dict[str, Message] = {
    "success": msg("Success"),
    "failure": msg("Failure"),
    "fumble": msg("Fumble"),
    "botch": msg("Botch"),
    "win": msg("Win"),
    "lose": msg("Lose"),
    "tie": msg("Tie"),
}
# Each differs in shape as well as in colour.
_VERDICT_SIGNS = {
    "success": "✅ ",
    "win": "✅ ",
    "failure": "❌ ",
    "lose": "❌ ",
    "tie": "🟡 ",
    "fumble": "💥 ",
    "botch": "💥 ",
}
_MISHAPS = ("fumble", "botch")
_DEGREE_SIGNS: dict[tuple[str | None, str | None], str] = {
    ("critical", "success"): "🌟 ",
    ("critical", "failure"): "💥 ",
    ("partial", "success"): "🟡 ",
    ("partial", "failure"): "🟡 ",
}


def sign_of(result: Result) -> str:
    """What starts a roll's line, to say how it went for the roller. The result is veiled first."""
    left, outcome, scheme = result.left, result.outcome, result.check.left.scheme
    if outcome is None:
        return next((_VERDICT_SIGNS[each] for each in left.flags if each in _MISHAPS), "")
    for degree in scheme.degrees if scheme and left.degree else ():
        if degree.name == left.degree and degree.verdict == outcome:
            return _DEGREE_SIGNS.get((degree.mark, outcome), _VERDICT_SIGNS[outcome])
    return _VERDICT_SIGNS[outcome]


def versus(comparison: Comparison, target: str, difficulty: Text = "") -> Message:
    """Say what a roll is against: `vs ≤ 12`. `target` goes in as it is, with no escaping."""
    if comparison == "=":
        aim: Text = msg("exactly {target:raw}", target=target)
    else:
        aim = _SIGNS[comparison] + target
    if difficulty:
        return msg("vs {difficulty}, DC {target:raw}", difficulty=difficulty, target=aim)
    return msg("vs {target:raw}", target=aim)


def versus_text(comparison: Comparison, target: str, difficulty: Text = "") -> str:
    """`versus`, worded as Markdown."""
    return _versus(comparison, difficulty).replace(_GAP, target)


@cached_by_language
def _versus(comparison: Comparison, difficulty: Text) -> str:
    return word(versus(comparison, _GAP, difficulty))


def name_of(key: str) -> Text:
    """The name of an outcome or a flag, as it is written at the start of a line."""
    if key in _NAMES:
        return _NAMES[key]
    flag = tr_term(key)
    return flag[:1].upper() + flag[1:]


def verdict_text(outcome: Outcome, margin: int | None) -> str:
    """The outcome in bold, with the margin if it is given and the outcome has one."""
    if margin is None:
        return flag_text(outcome)
    return _verdict(outcome).replace(_GAP, str(abs(margin)))


def contest_verdict(outcome: Outcome, margin: int | None, first: Text, second: Text) -> str:
    """Say who won a contest. Either side's name may be unknown."""
    if margin is not None and outcome == "win" and first:
        return tr("**Win** by {margin} for **{who}**", margin=abs(margin), who=first)
    if margin is not None and outcome == "lose":
        return tr(
            "**{who}** wins by {margin}" if second else "**The other side** wins by {margin}",
            who=second,
            margin=abs(margin),
        )
    if (
        margin is None
        and outcome in ("win", "lose")
        and (winner := first if outcome == "win" else second)
    ):
        return tr("**{who}** wins", who=winner)
    return verdict_text(outcome, margin)


@cached_by_language
def degree_text(degree: str) -> str:
    return tr("**{degree}**", degree=name_of(degree))


@cached_by_language
def _verdict(outcome: Outcome) -> str:
    match outcome:
        case "success":
            return tr("**Success** by {margin:raw}", margin=_GAP)
        case "failure":
            return tr("**Failure** by {margin:raw}", margin=_GAP)
        case "win":
            return tr("**Win** by {margin:raw}", margin=_GAP)
        case "lose":
            return tr("**Lose** by {margin:raw}", margin=_GAP)
        case "tie" | "fumble" | "botch":
            return flag_text(outcome)
    assert_never(outcome)


@cached_by_language
def flag_text(flag: str) -> str:
    """An outcome's name in bold, or any other flag as it is."""
    return tr("**{flag}**", flag=_NAMES[flag]) if flag in _NAMES else escape(tr_term(flag))
