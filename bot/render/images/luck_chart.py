"""A player's faces as bars, over the range that fair dice mostly stay in.

Like the canvas, import it on first use, off the event loop.
"""

import numpy as np
from matplotlib.ticker import EngFormatter, MaxNLocator

from bot.core.markup import one_line, shorten
from bot.core.message import msg, plural
from bot.play.rolls.fairness import Fairness
from bot.render.images.canvas import BLUE, INK, ORANGE, SIZE, Canvas, can_write, legibly
from bot.render.text.past.luck import bar_label, die_name, verdict
from bot.render.wording import plain

_NAME_LENGTH = 16
_NINETEEN_IN_TWENTY = 1.96
_LABEL_ROOM = 36


def luck_chart(name: str, test: Fairness) -> bytes:
    """A PNG of one kind of die's faces."""
    with legibly():
        return _drawn(name, test)


def _drawn(name: str, test: Fairness) -> bytes:
    canvas = Canvas()
    axes = canvas.axes
    who = f"{shorten(one_line(name), _NAME_LENGTH)} · " if can_write(one_line(name)) else ""
    throws = plain(plural("{count:,} throw", "{count:,} throws", test.throws))
    canvas.write(0, f"{who}{die_name((test.low, test.high))} · {throws}")
    left = canvas.write(1, plain(msg("■ Thrown")), BLUE, size=SIZE)
    left = canvas.write(1, plain(msg("━ Fair")), ORANGE, left + 0.04, SIZE)
    canvas.write(1, plain(verdict(test)[0]), INK, left + 0.06, SIZE)

    places = np.arange(len(test.bars))
    edges = np.arange(len(test.bars) + 1) - 0.5
    expected = np.array([bar.expected for bar in test.bars])
    axes.bar(places, [bar.thrown for bar in test.bars], 0.8, color=BLUE, zorder=2)
    axes.stairs(expected, edges, baseline=None, color=ORANGE, linewidth=2, zorder=4)
    caption = msg("Face")
    if test.p_value is not None:
        spread = _NINETEEN_IN_TWENTY * np.sqrt(expected * (1 - expected / test.throws))
        top, floor = expected + spread, expected - spread
        axes.stairs(top, edges, baseline=floor, fill=True, color=(INK, 0.2), linewidth=0, zorder=3)
        caption = msg("Face · 19 fair bars in 20 end in the band")
    canvas.caption(plain(caption))

    labels = [bar_label(bar) for bar in test.bars]
    step = -(-len(labels) * (max(map(len, labels)) + 1) // _LABEL_ROOM)
    shown = places[step // 2 :: step]
    axes.set_xticks(shown, [labels[at] for at in shown])
    axes.set_xlim(edges[0], edges[-1])
    axes.set_ylim(0, axes.dataLim.y1 * 1.08)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    return canvas.png()
