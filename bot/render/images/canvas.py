"""What every chart is drawn on: sized for a phone, with its own dark ground to suit either theme.

matplotlib is slow to load, so import this on first use, off the event loop. Only its objects are
used, never pyplot's shared state.
"""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.ticker import MaxNLocator

from bot.core.message import ENGLISH, msg
from bot.render.wording import language, plain, speaking

INK, FAINT = "#f2f3f5", "#b9bdc6"
# Blue, orange and grey stay apart for colour-blind readers.
BLUE, ORANGE, GREY = "#55acee", "#f4900c", "#7c808a"
SIZE = 11
LEFT = 0.03
TITLE_LENGTH = 40
_FONT = "DejaVu Sans"
_INCHES, _DOTS = (4.4, 3.0), 200
_GROUND, _GRID = "#1e1f24", "#3a3c44"
_LINE = 0.085


class Canvas:
    """Two lines of text over one pair of axes."""

    def __init__(self) -> None:
        self._figure = Figure(_INCHES, _DOTS, facecolor=_GROUND)
        self._raster = FigureCanvasAgg(self._figure)
        self.axes = axes = self._figure.add_axes((0.135, 0.175, 0.83, 0.6), facecolor=_GROUND)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.tick_params(colors=FAINT, labelsize=SIZE, labelfontfamily=_FONT, length=0)
        axes.spines[:].set_visible(False)
        axes.grid(axis="y", color=_GRID)
        axes.set_axisbelow(True)

    def write(
        self, line: float, text: str, colour: str = INK, left: float = LEFT, size: float = SIZE + 1
    ) -> float:
        """Write on one of the two lines. Return where the text ends, as a share of the width."""
        written = self._figure.text(
            left, 0.91 - line * _LINE, text, color=colour, size=size, family=_FONT, parse_math=False
        )
        return float(written.get_window_extent().x1 / self._figure.bbox.width)

    def list_keys(self, keys: Sequence[tuple[str, str]]) -> None:
        """Write texts in their colours from the second line on, in two columns, above the axes."""
        rows = -(-len(keys) // 2)
        size = min(SIZE - 1, SIZE * 23 / max((len(text) + 2 for text, _ in keys), default=1))
        step = min(_LINE * 0.72, 0.3 / max(rows, 1))
        for at, (text, colour) in enumerate(keys):
            line = 0.9 + at % rows * step / _LINE
            self.write(
                line,
                f"■ {text}",
                FAINT if colour == GREY else colour,
                LEFT + at // rows * 0.48,
                size,
            )
        left, bottom, width, height = self.axes.get_position().bounds
        self.axes.set_position((left, bottom, width, height - step * (rows - 1)))

    def caption(self, text: str) -> None:
        self.axes.set_xlabel(text, color=FAINT, size=SIZE - 1, family=_FONT, parse_math=False)

    def png(self) -> bytes:
        png = io.BytesIO()
        self._raster.print_png(png, metadata={"Software": None})  # type: ignore[no-untyped-call]
        return png.getvalue()


def can_write(text: str) -> bool:
    """Whether the font has every character of the text. Others would come out as empty boxes."""
    font = get_font(findfont(_FONT))
    return all(font.get_char_index(ord(each)) for each in text)


def legibly() -> AbstractContextManager[None]:
    """Word a chart in the reader's language if the font has its script, or else in English."""
    return speaking(language() if can_write(plain(msg("Odds"))) else ENGLISH)
