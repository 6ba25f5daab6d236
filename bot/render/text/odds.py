"""Odds in words: the reply, the chart's description and the JSON object."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bot.core.markup import (
    code,
    escape,
    escape_comment,
    numeral,
    percent,
    shorten,
    shorten_comment,
    typeset,
)
from bot.dice.arithmetic import half_up
from bot.dice.notation.spelling import reading
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check
from bot.odds.forecast import Forecast
from bot.render.text.rolls import SIGNS, notes_of, reading_text
from bot.render.wording import plain

GOOD = ("success", "win")
_SWATCHES = ("🟦 ", "🟧 ")
_NO_BREAK = "\u00a0"
_USUAL = 0.9
_SMALLEST = 1e-5
_MAX_READING = 200
_MAX_ALT_TEXT = 1_024


def chance_text(chance: float, odds: Forecast) -> str:
    """A decimal place, more for a rare thing, and never 0% or 100% for what is merely near."""
    if chance in (0, 1) or not odds.exact:
        return percent(chance)
    if chance < _SMALLEST:
        return f"<{_SMALLEST:.3%}"
    if chance < 0.001:
        return f"{100 * chance:.2g}%"
    return ">99.9%" if chance > 0.999 else f"{half_up(Fraction(str(chance)) * 1000) / 10:g}%"


def figure(value: float) -> str:
    text = f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) < 1_000 else f"{value:,.0f}"
    return "0" if text == "-0" else typeset(text)


def heading(check: Check) -> tuple[str, str]:
    """The roll and what it is held against, as plain text."""
    right, sign = check.right, SIGNS[check.comparison]
    if right is None:
        return check.left.reading, ""
    if right.dice:
        return f"{check.left.reading} vs {sign}{right.reading}", ""
    named = f"{check.difficulty}, DC " if check.difficulty else ""
    return check.left.reading, f" vs {named}{sign}{numeral(Roller().roll_side(right).total)}"


def measure(odds: Forecast) -> str:
    """What its totals are."""
    return "margin" if odds.check.contest else "successes" if odds.check.left.counts else "total"


def good_chance(odds: Forecast) -> float | None:
    return next((odds.outcomes[name] for name in GOOD if name in odds.outcomes), None)


def _chances(odds: Forecast) -> list[str]:
    """Outcomes first, the good one at their head. What cannot happen goes unsaid."""
    return [
        f"{name.capitalize()} {chance_text(chance, odds)}"
        for name, chance in odds.outcomes.items()
        if chance or name in GOOD
    ]


def _flags(odds: Forecast) -> list[str]:
    return [
        f"{name.capitalize()}: {chance_text(chance, odds)}".replace(" ", _NO_BREAK)
        for name, chance in odds.flags.items()
        if chance
    ]


def _spread(odds: Forecast) -> list[str]:
    if odds.exact and len(odds.totals) == 1 and not odds.check.left.dice:
        return [f"Always {figure(odds.mean)}"]
    low, high = odds.middle(_USUAL)
    usual = figure(low) if low == high else f"{figure(low)} to {figure(high)}"
    mean = "Mean" if measure(odds) == "total" else f"Mean {measure(odds)}"
    return [f"{mean} {figure(odds.mean)}", f"SD {figure(odds.sd)}", f"usually {usual}"]


def _estimate(odds: Forecast) -> str:
    chances = f"chances ±{100 * odds.chance_error:.1f} points, " if odds.outcomes else ""
    return (
        f"Estimated from {odds.rolls:,} rolls: {chances}mean ±{figure(max(odds.mean_error, 0.01))} "
        "(95% confidence)"
    )


def _block(odds: Forecast, swatch: str) -> list[str]:
    check, right = odds.check, odds.check.right
    roll, target = heading(check)
    theirs = f" vs {SIGNS[check.comparison]}{reading_text(right)}" if right and right.dice else ""
    if len(shown := reading_text(check.left) + theirs) > _MAX_READING:
        shown = code(roll, _MAX_READING)
    comment = (
        f" · {escape_comment(shorten_comment(plain(check.comment), 60))}" if check.comment else ""
    )
    lines = [f"{swatch}{shown}{target}{comment}"]
    if odds.outcomes:
        good, *others = _chances(odds)
        lines.append(" · ".join([f"**{good}**", *others]))
    if flags := _flags(odds):
        lines.append(" · ".join(flags))
    mean, *rest = _spread(odds)
    lines.append(" · ".join([mean if odds.outcomes else f"**{mean}**", *rest]))
    return lines if odds.exact else [*lines, f"*{_estimate(odds)}*"]


def _verdict(first: Forecast, second: Forecast) -> list[str]:
    """Which is better, where the two are the same kind of thing."""
    one, other = good_chance(first), good_chance(second)
    if one is not None and other is not None:
        lead, doubt = 100 * (one - other), 100 * (first.chance_error + second.chance_error)
        verb = "wins" if first.check.contest and second.check.contest else "succeeds"
        ahead, level = (
            f"{verb} more often, by {figure(round(abs(lead), 1))} points",
            "the same chance",
        )
        doubt += 0.05
    elif one is None and other is None:
        lead, doubt = first.mean - second.mean, first.mean_error + second.mean_error + 0.005
        ahead, level = f"averages {figure(abs(lead))} more", "the same mean"
    else:
        return []
    if abs(lead) >= doubt:
        better, swatch = (first, _SWATCHES[0]) if lead > 0 else (second, _SWATCHES[1])
        return [f"{swatch}{code(better.check.left.reading, 60)} {ahead}."]
    return [f"They have {'about ' * (abs(lead) > 1e-9)}{level}."]


def odds_text(forecasts: Sequence[Forecast], who: str = "", notes: Sequence[str] = ()) -> str:
    """One roll's odds, or two side by side. `who` and `notes` are plain text."""
    lines = [f"**{escape(who)}** · odds"] if who else []
    if len(forecasts) == 1:
        lines += _block(forecasts[0], "")
    else:
        for odds, swatch in zip(forecasts, _SWATCHES, strict=True):
            lines += [*_block(odds, swatch), ""]
        lines += _verdict(*forecasts)
    notes = [*notes, *(note for odds in forecasts for note in notes_of(odds.check))]
    text = "\n".join(lines).rstrip()
    return (
        text + "\n-# " + escape(shorten(" · ".join(dict.fromkeys(notes)), 300)) if notes else text
    )


def alt_text(forecasts: Sequence[Forecast]) -> str:
    sentences = []
    for odds in forecasts:
        roll, target = heading(odds.check)
        likeliest = int(odds.totals.chances.argmax())
        peak = odds.totals.chances.item(likeliest)
        alone = (odds.totals.chances > peak * (1 - 1e-9)).sum() == 1
        facts = [*_chances(odds), *_spread(odds)]
        if alone and odds.exact:
            facts.append(
                f"peak {chance_text(peak, odds)} at {figure(odds.totals.values[likeliest])}"
            )
        kind = "Bar chart" if odds.exact else "Estimated bar chart"
        sentences.append(
            f"{kind} of the {measure(odds)} of {shorten(roll, 150)}{target}. {', '.join(facts)}."
        )
    return shorten(" ".join(sentences), _MAX_ALT_TEXT)


def odds_object(odds: Forecast) -> dict[str, Any]:
    totals = odds.totals
    error = {"rolls": odds.rolls, "chance": odds.chance_error, "mean": odds.mean_error}
    return {
        "reading": reading(odds.check),
        "mean": odds.mean,
        "sd": odds.sd,
        "outcomes": odds.outcomes,
        "flags": odds.flags,
        "exact": odds.exact,
        "error": None if odds.exact else error,
        "totals": dict(zip(totals.values.tolist(), totals.chances.tolist(), strict=True)),
    }
