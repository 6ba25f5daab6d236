"""Odds in words: the reply, the chart's description and the JSON object."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from bot.core.markup import (
    adding_up,
    code,
    escape,
    escape_comment,
    numeral,
    percent,
    shorten,
    shorten_comment,
    typeset,
)
from bot.core.message import Message, Text, msg, sentences
from bot.dice.arithmetic import half_up
from bot.dice.notation.spelling import reading
from bot.dice.rolling.roller import Roller
from bot.dice.tree import GOOD, Check, Outcome
from bot.odds.forecast import Forecast
from bot.odds.outcomes import BARELY
from bot.render.text.roll_line import reading_text
from bot.render.text.rolls import notes_of, small_print
from bot.render.text.verdicts import name_of, versus
from bot.render.wording import plain, tr, tr_plural, tr_term, with_marks, word

Measure: TypeAlias = Literal["margin", "successes", "total"]

_SWATCHES = ("🟦 ", "🟧 ")
_NO_BREAK = "\u00a0"
_USUAL = 0.9
_SMALLEST = 1e-5
_NO_LEAD = 1e-9
_MAX_READING = 200
_MAX_ALT_TEXT = 1_024


def chance_text(chance: float, odds: Forecast) -> str:
    """Write a chance to one decimal place, or more if it is rare.

    What is merely near 0% or 100% is never written as that.
    """
    if chance in (0, 1) or not odds.exact:
        return percent(chance)
    return with_marks(_closely(chance))


def _closely(chance: float) -> str:
    if chance < _SMALLEST:
        return f"<{_SMALLEST:.3%}"
    if chance < 0.001:
        return f"{100 * chance:.2g}%"
    return ">99.9%" if chance > 0.999 else f"{half_up(Fraction(str(chance)) * 1000) / 10:g}%"


def figure(value: float) -> str:
    text = f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) < 1_000 else f"{value:,.0f}"
    return "0" if text == "-0" else with_marks(typeset(text))


def heading(check: Check, *, with_difficulty: bool = True) -> tuple[str, Message | None]:
    """The dice of both sides as plain text, and the target if that is a fixed number."""
    right = check.right
    if right is None:
        return check.left.reading, None
    if right.dice:
        return f"{check.left.reading} {plain(versus(check.comparison, right.reading))}", None
    target = numeral(Roller().roll_side(right).total)
    return check.left.reading, versus(
        check.comparison, target, check.difficulty if with_difficulty else ""
    )


def measure(odds: Forecast) -> Measure:
    """What the forecast's totals are."""
    return "margin" if odds.check.contest else "successes" if odds.check.left.counts else "total"


def has_no_margin(odds: Forecast) -> bool:
    """Whether it is a contest whose totals only say who is ahead: -1, 0 or 1."""
    return odds.check.contest and odds.check.left.is_scored


def good_chance(odds: Forecast) -> float | None:
    return next((odds.outcomes[name] for name in GOOD if name in odds.outcomes), None)


def share_text(outcome: Outcome, odds: Forecast) -> str:
    """Write an outcome's chance, rounded so that those of all the outcomes add up to 100%."""
    return chance_text(adding_up(odds.outcomes, 1_000 if odds.exact else 100)[outcome], odds)


def degree_texts(odds: Forecast) -> dict[str, str]:
    """Each degree that was met beside its chance, as plain text."""
    return {
        name: f"{plain(name_of(name))} {chance_text(chance, odds)}"
        for name, chance in odds.degrees.items()
        if chance > BARELY
    }


def outcome_text(outcome: Outcome, odds: Forecast) -> str:
    """An outcome beside its chance, as plain text."""
    return f"{plain(name_of(outcome))} {share_text(outcome, odds)}"


def _chances(odds: Forecast) -> list[str]:
    """Each outcome with its chance, the good one first. Others that cannot happen are left out."""
    return [
        outcome_text(name, odds) for name, chance in odds.outcomes.items() if chance or name in GOOD
    ]


def _flags(odds: Forecast) -> list[str]:
    return [
        f"{word(name_of(name))}: {chance_text(chance, odds)}".replace(" ", _NO_BREAK)
        for name, chance in odds.flags.items()
        if chance
    ]


def _spread(odds: Forecast) -> list[Message]:
    if has_no_margin(odds):
        return []
    mean = figure(odds.mean)
    if odds.exact and len(odds.totals) == 1 and not odds.check.left.dice:
        return [msg("Always {total:raw}", total=mean)]
    means = {
        "total": msg("Mean {mean:raw}", mean=mean),
        "margin": msg("Mean margin {mean:raw}", mean=mean),
        "successes": msg("Mean successes {mean:raw}", mean=mean),
    }
    low, high = map(figure, odds.middle(_USUAL))
    usual = msg(
        "usually {low:raw}" if low == high else "usually {low:raw} to {high:raw}",
        low=low,
        high=high,
    )
    return [means[measure(odds)], msg("SD {sd:raw}", sd=figure(odds.sd)), usual]


def _estimate(odds: Forecast) -> str:
    mean = figure(max(odds.mean_error, 0.01))
    if not odds.outcomes:
        return tr_plural(
            "Estimated from {count:,} roll: mean ±{mean:raw} (95% confidence)",
            "Estimated from {count:,} rolls: mean ±{mean:raw} (95% confidence)",
            odds.rolls,
            mean=mean,
        )
    return tr_plural(
        "Estimated from {count:,} roll: chances ±{points:raw} points, mean ±{mean:raw} "
        "(95% confidence)",
        "Estimated from {count:,} rolls: chances ±{points:raw} points, mean ±{mean:raw} "
        "(95% confidence)",
        odds.rolls,
        points=with_marks(f"{100 * odds.chance_error:.1f}"),
        mean=mean,
    )


def _title(check: Check) -> str:
    """The roll, its target and its comment."""
    roll, target = heading(check)
    title = reading_text(check.left)
    if check.right and check.right.dice:
        title += " " + word(versus(check.comparison, reading_text(check.right)))
    if len(title) > _MAX_READING:
        title = code(roll, _MAX_READING)
    if target:
        title += " " + word(target)
    if check.comment:
        title += f" · {escape_comment(shorten_comment(plain(check.comment), 60))}"
    return title


def _block(odds: Forecast, swatch: str) -> list[str]:
    lines = [swatch + _title(odds.check)]
    if odds.outcomes:
        good, *others = _chances(odds)
        lines.append(" · ".join([f"**{good}**", *others]))
    if odds.degrees and not set(odds.degrees) <= set(odds.outcomes):
        lines += [f"- {escape(text)}" for text in degree_texts(odds).values()]
    if flags := _flags(odds):
        lines.append(" · ".join(flags))
    if spread := _spread(odds):
        mean, *rest = map(word, spread)
        lines.append(" · ".join([mean if odds.outcomes else f"**{mean}**", *rest]))
    return lines if odds.exact else [*lines, f"*{_estimate(odds)}*"]


def _comparison(first: Forecast, second: Forecast) -> Message | None:
    """Say which of two rolls is better, if they are the same kind of thing."""
    one, other = good_chance(first), good_chance(second)
    if one is not None and other is not None:
        lead = 100 * (one - other)
        if abs(lead) < 100 * (first.chance_error + second.chance_error) + 0.05:
            return msg(
                "They have about the same chance."
                if abs(lead) > _NO_LEAD
                else "They have the same chance."
            )
        return msg(
            "{roll} wins more often, by {points:raw} points."
            if first.check.contest and second.check.contest
            else "{roll} succeeds more often, by {points:raw} points.",
            roll=_leader(first, second, lead),
            points=figure(round(abs(lead), 1)),
        )
    if one is None and other is None:
        lead = first.mean - second.mean
        if abs(lead) < first.mean_error + second.mean_error + 0.005:
            return msg(
                "They have about the same mean."
                if abs(lead) > _NO_LEAD
                else "They have the same mean."
            )
        return msg(
            "{roll} averages {lead:raw} more.",
            roll=_leader(first, second, lead),
            lead=figure(abs(lead)),
        )
    return None


def _leader(first: Forecast, second: Forecast, lead: float) -> Message:
    better, swatch = (first, _SWATCHES[0]) if lead > 0 else (second, _SWATCHES[1])
    return msg("{swatch:raw}{roll:code60}", swatch=swatch, roll=better.check.left.reading)


def _notes(check: Check) -> list[str]:
    """The check's small print, and the second chances that its odds allow for."""
    names = [side.second_chance for side in check.sides if check.right and side.second_chance]
    counted = (msg("counts a second chance from {name}", name=tr_term(name)) for name in names)
    return [*map(plain, counted), *notes_of(check)]


def odds_text(forecasts: Sequence[Forecast], who: str = "", notes: Sequence[Text] = ()) -> str:
    """One roll's odds, or two side by side."""
    lines = [tr("**{who}** · odds", who=who)] if who else []
    if len(forecasts) == 1:
        lines += _block(forecasts[0], "")
    else:
        for odds, swatch in zip(forecasts, _SWATCHES, strict=True):
            lines += [*_block(odds, swatch), ""]
        lines.append(word(_comparison(*forecasts) or ""))
    text = "\n".join(lines).rstrip()
    small = [*map(plain, notes), *(note for odds in forecasts for note in _notes(odds.check))]
    if small:
        text += "\n" + small_print([shorten(" · ".join(dict.fromkeys(small)), 300)])
    return text


def _chart_name(odds: Forecast) -> Message:
    dice, target = heading(odds.check)
    roll = shorten(dice, 150) + (f" {plain(target)}" if target else "")
    match measure(odds):
        case "margin":
            return msg(
                "Bar chart of the margin of {roll}."
                if odds.exact
                else "Estimated bar chart of the margin of {roll}.",
                roll=roll,
            )
        case "successes":
            return msg(
                "Bar chart of the successes of {roll}."
                if odds.exact
                else "Estimated bar chart of the successes of {roll}.",
                roll=roll,
            )
        case "total":
            return msg(
                "Bar chart of the total of {roll}."
                if odds.exact
                else "Estimated bar chart of the total of {roll}.",
                roll=roll,
            )


def alt_text(forecasts: Sequence[Forecast]) -> str:
    parts = []
    for odds in forecasts:
        likeliest = int(odds.totals.chances.argmax())
        peak = odds.totals.chances.item(likeliest)
        alone = (odds.totals.chances > peak * (1 - 1e-9)).sum() == 1
        facts: list[Text] = [*_chances(odds), *degree_texts(odds).values(), *_spread(odds)]
        if alone and odds.exact and not has_no_margin(odds):
            total = figure(odds.totals.values[likeliest])
            facts.append(
                msg("peak {chance} at {total}", chance=chance_text(peak, odds), total=total)
            )
        parts += [_chart_name(odds), msg("{facts}.", facts=facts)]
    return shorten(plain(sentences(*parts)), _MAX_ALT_TEXT)


def odds_object(odds: Forecast) -> dict[str, Any]:
    totals = odds.totals
    error = {"rolls": odds.rolls, "chance": odds.chance_error, "mean": odds.mean_error}
    return {
        "reading": reading(odds.check),
        "mean": odds.mean,
        "sd": odds.sd,
        "outcomes": odds.outcomes,
        "degrees": odds.degrees,
        "flags": odds.flags,
        "exact": odds.exact,
        "error": None if odds.exact else error,
        "totals": dict(zip(totals.values.tolist(), totals.chances.tolist(), strict=True)),
    }
