"""Odds as a picture. Like the canvas, import this on first use, off the event loop."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from bot.core.markup import one_line, shorten
from bot.core.message import Message, Text, msg
from bot.dice.tree import GOOD
from bot.odds.distribution import Values
from bot.odds.forecast import Forecast
from bot.render.images.bars import Bars, bars_for
from bot.render.images.canvas import (
    BLUE,
    FAINT,
    GREY,
    INK,
    LEFT,
    ORANGE,
    SIZE,
    TITLE_LENGTH,
    Canvas,
    can_write,
    legibly,
)
from bot.render.text.odds import (
    Measure,
    degree_texts,
    figure,
    has_no_margin,
    heading,
    measure,
    outcome_text,
    share_text,
)
from bot.render.text.verdicts import name_of
from bot.render.wording import plain, with_marks

_COLOURS = {"failure": GREY, "lose": GREY, "tie": INK, "fumble": ORANGE, "botch": ORANGE}
_MEASURES: dict[Measure, Message] = {
    "total": msg("Total"),
    "margin": msg("Margin"),
    "successes": msg("Successes"),
}
_COOL = ("#b8e0ff", BLUE, "#3fc1a5", "#7d7be8", "#2a6fb0", "#c79bf0")
_WARM = (GREY, ORANGE, "#e0566b", "#f5d061", "#a8703c")
_ENDINGS = ("lose", "tie", "win")
_SEPARATE_BARS, _PAIRED_BARS = 45, 27


def chart(forecasts: Sequence[Forecast]) -> bytes:
    """A PNG of one roll's odds, or of two together."""
    canvas, bars = Canvas(), bars_for(forecasts)
    with legibly():
        if len(forecasts) == 1:
            _draw_one(canvas, bars, forecasts[0])
        else:
            _draw_two(canvas, bars, forecasts)
        _scale(canvas.axes, bars)
        if all(map(has_no_margin, forecasts)):
            canvas.axes.set_xticks([-1, 0, 1], [plain(name_of(name)) for name in _ENDINGS])
            canvas.axes.set_xlim(-2.2, 2.2)
        else:
            canvas.caption(_caption(bars, forecasts))
    return canvas.png()


def _draw_one(canvas: Canvas, bars: Bars, odds: Forecast) -> None:
    canvas.write(0, _title(odds, msg("Odds"), TITLE_LENGTH))
    if degree_texts(odds):
        return _draw_degrees(canvas, bars, odds)
    parts = odds.by_total() or {"success": odds.totals.chances}
    floor = np.zeros(bars.count)
    for outcome in sorted(parts, key=lambda outcome: outcome not in GOOD):
        top = floor + bars.heights(odds.totals.values, parts[outcome])
        _fill(canvas.axes, bars, floor, top, _COLOURS.get(outcome, BLUE))
        floor = top
    keys = [
        (f"■ {outcome_text(name, odds)}", _COLOURS.get(name, BLUE))
        for name, chance in odds.outcomes.items()
        if chance
    ] or [(plain(msg("Mean {mean:raw}", mean=figure(odds.mean))), BLUE)]
    size = min(SIZE, SIZE * 44 / sum(len(key) + 1 for key, _ in keys))
    left = LEFT
    for key, colour in keys:
        left = canvas.write(1, key, FAINT if colour == GREY else colour, left, size) + 0.03
    return None


def _draw_degrees(canvas: Canvas, bars: Bars, odds: Forecast) -> None:
    """Stack the degrees: cool colours for those that succeed, and warm ones for those that fail."""
    assert odds.check.left.scheme
    verdicts = {each.name: each.verdict for each in reversed(odds.check.left.scheme.degrees)}
    texts, shares = degree_texts(odds), odds.by_degree()
    # The commonest failure is grey, as in any chart.
    failures = [name for name in texts if verdicts[name] == "failure"]
    warm = dict(zip(sorted(failures, key=lambda name: -odds.degrees[name]), cycle(_WARM)))
    floor, keys, cool = np.zeros(bars.count), [], cycle(_COOL)
    for place, (name, text) in enumerate(texts.items(), 1):
        colour = INK if verdicts[name] == "tie" else warm.get(name) or next(cool)
        top = floor + bars.heights(odds.totals.values, shares[name])
        _fill(canvas.axes, bars, floor, top, colour)
        floor = top
        keys.append((text if can_write(text) else f"#{place} {text.split()[-1]}", colour))
    # Some totals may have no degree, such as those of an attack with no target.
    whole = bars.heights(odds.totals.values, odds.totals.chances)
    _fill(canvas.axes, bars, floor, np.maximum(floor, whole), (BLUE, 0.33))
    canvas.list_keys(keys)


def _draw_two(canvas: Canvas, bars: Bars, forecasts: Sequence[Forecast]) -> None:
    for at, (odds, colour) in enumerate(zip(forecasts, (BLUE, ORANGE), strict=True)):
        mean = plain(msg("mean {mean}", mean=figure(odds.mean)))
        result = next((share_text(name, odds) for name in GOOD if name in odds.outcomes), mean)
        name = msg("Second roll" if at else "First roll")
        title = _title(odds, name, TITLE_LENGTH - 4 - len(result))
        canvas.write(at, f"■ {title}: {result}", colour)
        parts = odds.by_total()
        good = next((parts[name] for name in GOOD if name in parts), odds.totals.chances)
        whole, solid = (bars.heights(odds.totals.values, of) for of in (odds.totals.chances, good))
        if _paired(bars):
            share = (0.08, 0.5) if at == 0 else (0.5, 0.92)
            _fill(canvas.axes, bars, 0 * solid, solid, colour, share)
            _fill(canvas.axes, bars, solid, whole, (colour, 0.33), share)
        else:
            _fill(canvas.axes, bars, 0 * solid, solid, (colour, 0.45), (0, 1))
            canvas.axes.stairs(whole, bars.edges, color=colour, linewidth=1.4)


def _paired(bars: Bars) -> bool:
    return bars.count <= _PAIRED_BARS


def _fill(
    axes: Axes,
    bars: Bars,
    floor: Values,
    top: Values,
    colour: str | tuple[str, float],
    share: tuple[float, float] | None = None,
) -> None:
    """Draw bars that each fill `share` of their place, as one shape, which is far quicker."""
    share = share or ((0.08, 0.92) if bars.count <= _SEPARATE_BARS else (0, 1))
    sides = (bars.edges[:-1, None] + np.multiply(share, bars.width)).ravel()
    top, floor = (np.column_stack((each, 0 * each)).ravel()[:-1] for each in (top, floor))
    axes.stairs(top, sides, baseline=floor, fill=True, color=colour, linewidth=0)


def _title(odds: Forecast, otherwise: Message, length: int) -> str:
    """The roll and its target in about `length` letters, or `otherwise` if the font lacks any."""
    for with_difficulty in (True, False):
        roll, versus = heading(odds.check, with_difficulty=with_difficulty)
        target = f" {plain(versus)}" if versus else ""
        if len(roll + target) <= length:
            break
    title = shorten(one_line(roll), max(8, length - len(target))) + target
    return title if can_write(title) else plain(otherwise) + target


def _caption(bars: Bars, forecasts: Sequence[Forecast]) -> str:
    label: Text = " / ".join(dict.fromkeys(plain(_MEASURES[measure(odds)]) for odds in forecasts))
    if bars.width > bars.stride:
        label = msg("{measure}, in {width}s", measure=label, width=figure(bars.width))
    parts = [label]
    if len(forecasts) > 1 and any(odds.outcomes for odds in forecasts):
        parts.append(msg("bright bars succeed" if _paired(bars) else "shaded bars succeed"))
    if not all(odds.exact for odds in forecasts):
        parts.append(msg("estimated"))
    return " · ".join(map(plain, parts))


def _scale(axes: Axes, bars: Bars) -> None:
    low, high = bars.edges[[0, -1]].tolist()
    spare = bars.width * max(0.2, (5 - bars.count) / 2)
    axes.set_xlim(low - spare, high + spare)
    axes.set_ylim(0, axes.dataLim.y1 * 1.06)
    largest = max(-low, high)
    short = largest >= 10_000 and high - low > largest / 10
    digits = 5 if short else len(figure(-round(largest)))
    ticks = MaxNLocator(
        max(1, 40 // (digits + 1)), integer=True, steps=[1, 2, 5, 10], min_n_ticks=1
    )
    axes.xaxis.set_major_locator(ticks)
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if short else lambda at, _: figure(at))
    axes.yaxis.set_major_formatter(lambda chance, _: with_marks(f"{100 * chance:.3g}%"))
