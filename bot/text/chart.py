"""Odds as a picture, sized for a phone. It has its own dark ground, so it suits either theme.

matplotlib is slow to load, so import this on first use, off the event loop. Only its objects are
used, never pyplot's shared state.
"""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.ticker import EngFormatter, MaxNLocator

from bot.markup import one_line, shorten
from bot.odds.distribution import Values
from bot.odds.forecast import Forecast
from bot.text.bars import Bars, bars_for
from bot.text.odds import GOOD, chance_text, figure, good_chance, heading, measure

_FONT = "DejaVu Sans"
_INCHES, _DOTS = (4.4, 3.0), 200
_GROUND, _INK, _FAINT, _GRID = "#1e1f24", "#f2f3f5", "#b9bdc6", "#3a3c44"
# Blue, orange and grey stay apart for colour-blind readers.
_BLUE, _ORANGE, _GREY = "#55acee", "#f4900c", "#7c808a"
_COLOURS = {"failure": _GREY, "lose": _GREY, "tie": _INK, "fumble": _ORANGE, "botch": _ORANGE}
_SIZE = 11
_LEFT, _LINE = 0.03, 0.085
_TITLE_LENGTH = 40
_SEPARATE_BARS, _PAIRED_BARS = 45, 27


def chart(forecasts: Sequence[Forecast]) -> bytes:
    """A PNG of one roll's odds, or of two together."""
    picture = Figure(_INCHES, _DOTS, facecolor=_GROUND)
    canvas = FigureCanvasAgg(picture)
    axes = picture.add_axes((0.135, 0.175, 0.83, 0.6), facecolor=_GROUND)
    bars = bars_for(forecasts)
    if len(forecasts) == 1:
        _draw_one(picture, axes, bars, forecasts[0])
    else:
        _draw_two(picture, axes, bars, forecasts)
    _dress(axes, bars, forecasts)
    png = io.BytesIO()
    canvas.print_png(png, metadata={"Software": None})  # type: ignore[no-untyped-call]
    return png.getvalue()


def _draw_one(picture: Figure, axes: Axes, bars: Bars, odds: Forecast) -> None:
    _write(picture, _LEFT, 0, _title(odds, "Odds", _TITLE_LENGTH), _INK)
    parts = odds.by_total() or {"success": odds.totals.chances}
    floor = np.zeros(bars.count)
    for outcome in sorted(parts, key=lambda outcome: outcome not in GOOD):
        top = floor + bars.heights(odds.totals.values, parts[outcome])
        _fill(axes, bars, floor, top, _COLOURS.get(outcome, _BLUE))
        floor = top
    keys = [
        (f"■ {name.capitalize()} {chance_text(chance, odds)}", _COLOURS.get(name, _BLUE))
        for name, chance in odds.outcomes.items()
        if chance
    ] or [(f"Mean {figure(odds.mean)}", _BLUE)]
    size = min(_SIZE, _SIZE * 44 / sum(len(key) + 1 for key, _ in keys))
    left = _LEFT
    for key, colour in keys:
        left = _write(picture, left, 1, key, _FAINT if colour == _GREY else colour, size) + 0.03


def _draw_two(picture: Figure, axes: Axes, bars: Bars, forecasts: Sequence[Forecast]) -> None:
    for at, (odds, colour) in enumerate(zip(forecasts, (_BLUE, _ORANGE), strict=True)):
        chance = good_chance(odds)
        result = f"mean {figure(odds.mean)}" if chance is None else chance_text(chance, odds)
        title = _title(odds, ("First roll", "Second roll")[at], _TITLE_LENGTH - 4 - len(result))
        _write(picture, _LEFT, at, f"■ {title}: {result}", colour)
        parts = odds.by_total()
        good = next((parts[name] for name in GOOD if name in parts), odds.totals.chances)
        whole, solid = (bars.heights(odds.totals.values, of) for of in (odds.totals.chances, good))
        if _paired(bars):
            share = (0.08, 0.5) if at == 0 else (0.5, 0.92)
            _fill(axes, bars, 0 * solid, solid, colour, share)
            _fill(axes, bars, solid, whole, (colour, 0.33), share)
        else:
            _fill(axes, bars, 0 * solid, solid, (colour, 0.45), (0, 1))
            axes.stairs(whole, bars.edges, color=colour, linewidth=1.4)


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
    """Each bar fills that share of its place. One shape for them all is far quicker to draw."""
    share = share or ((0.08, 0.92) if bars.count <= _SEPARATE_BARS else (0, 1))
    sides = (bars.edges[:-1, None] + np.multiply(share, bars.width)).ravel()
    top, floor = (np.column_stack((each, 0 * each)).ravel()[:-1] for each in (top, floor))
    axes.stairs(top, sides, baseline=floor, fill=True, color=colour, linewidth=0)


def _title(odds: Forecast, otherwise: str, length: int) -> str:
    roll, target = heading(odds.check)
    if len(roll + target) > length and odds.check.difficulty:
        target = target.replace(f"{odds.check.difficulty}, ", "")
    title = shorten(one_line(roll), max(8, length - len(target))) + target
    font = get_font(findfont(_FONT))
    return title if all(font.get_char_index(ord(each)) for each in title) else otherwise + target


def _write(
    picture: Figure, left: float, line: int, text: str, colour: str, size: float = _SIZE + 1
) -> float:
    """Returns where the text ends."""
    written = picture.text(
        left, 0.91 - line * _LINE, text, color=colour, size=size, family=_FONT, parse_math=False
    )
    return float(written.get_window_extent().x1 / picture.bbox.width)


def _dress(axes: Axes, bars: Bars, forecasts: Sequence[Forecast]) -> None:
    label = " / ".join(dict.fromkeys(measure(odds).capitalize() for odds in forecasts))
    if bars.width > bars.stride:
        label += f", in {figure(bars.width)}s"
    if len(forecasts) > 1 and any(odds.outcomes for odds in forecasts):
        label += " · bright bars succeed" if _paired(bars) else " · shaded bars succeed"
    if not all(odds.exact for odds in forecasts):
        label += " · estimated"
    axes.set_xlabel(label, color=_FAINT, size=_SIZE - 1, family=_FONT)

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
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:.3g}%")
    axes.tick_params(colors=_FAINT, labelsize=_SIZE, labelfontfamily=_FONT, length=0)
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=_GRID)
    axes.set_axisbelow(True)
