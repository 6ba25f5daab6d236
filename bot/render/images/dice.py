"""The picture of one face of a die, to be seen 22 pixels wide on a light or a dark ground.

Pillow is slow to load, so import this on first use, off the event loop.
"""

import io
import math
from functools import cache
from typing import NamedTuple, TypeAlias

from PIL import Image, ImageDraw, ImageFont

from bot.render.images.die_faces import DieFace

Point: TypeAlias = tuple[float, float]
"""From 0 to 1, from the top left."""
_PIXELS = 128
_DRAWN = 2 * _PIXELS
"""Drawn large and scaled down, since Pillow's edges are jagged."""
_INK, _FADED_INK, _FADED_BODY, _STRIKE = "#ffffff", "#d5d8de", "#595d66", "#ff4d4d"


class _Shape(NamedTuple):
    corners: tuple[Point, ...]
    colour: str
    """White on it has a contrast of at least 4.5."""
    middle: float = 0.5
    """How far down the number's middle is."""
    room: Point = (0.72, 0.52)
    """The most width and height that the number may take."""


def _regular(sides: int, turn: float = 0, radius: float = 0.5, y: float = 0.5) -> tuple[Point, ...]:
    angles = (math.tau * (at + turn) / sides for at in range(sides))
    return tuple((0.5 + radius * math.sin(each), y - radius * math.cos(each)) for each in angles)


_SQUARE = _regular(4, 0.5, 0.63)
_SHAPES = {
    "d4": _Shape(((0.5, 0.02), (0.98, 0.94), (0.02, 0.94)), "#1f8048", 0.65, (0.4, 0.46)),
    "d6": _Shape(_SQUARE, "#2569d0", room=(0.7, 0.58)),
    "d8": _Shape(_regular(4), "#8549d6", room=(0.5, 0.5)),
    "d10": _Shape(
        ((0.5, 0.0), (0.99, 0.46), (0.99, 0.68), (0.5, 0.98), (0.01, 0.68), (0.01, 0.46)),
        "#0d7c86",
        0.55,
        (0.64, 0.46),
    ),
    "d12": _Shape(_regular(5, 0, 0.525, 0.545), "#b85209", 0.55, (0.64, 0.48)),
    "d20": _Shape(_regular(6), "#c22d62", room=(0.74, 0.5)),
    "d100": _Shape(_regular(12, 0.5, 0.51), "#5757d4", room=(0.82, 0.5)),
    "dF": _Shape(_SQUARE, "#8c6d0c", room=(0.62, 0.58)),
}
_FATE_STROKES = {
    -1: [((0.25, 0.5), (0.75, 0.5))],
    0: [],
    1: [((0.25, 0.5), (0.75, 0.5)), ((0.5, 0.25), (0.5, 0.75))],
}


def _scaled(points: tuple[Point, ...], inset: float = 0) -> list[Point]:
    """In pixels, drawn in towards the middle by a share of the size."""
    return [
        (_DRAWN * (inset + x * (1 - 2 * inset)), _DRAWN * (inset + y * (1 - 2 * inset)))
        for x, y in points
    ]


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(200)


def _number(value: int, room: Point) -> Image.Image:
    """A mask of the digits, as tall as the room, and narrowed where they would be too wide."""
    mask = Image.new("L", (420, 260))
    ImageDraw.Draw(mask).text((20, 10), str(value), 255, _font(), stroke_width=7)
    mask = mask.crop(mask.getbbox())
    widest, height = (round(_DRAWN * each) for each in room)
    return mask.resize((min(widest, mask.width * height // mask.height), height))


def png_of(face: DieFace) -> bytes:
    """A die that does not count is grey, with a stroke behind its number."""
    shape = _SHAPES[face.die]
    body, ink = (_FADED_BODY, _FADED_INK) if face.dropped else (shape.colour, _INK)
    image = Image.new("RGBA", (_DRAWN, _DRAWN))
    pen, corners = ImageDraw.Draw(image), _scaled(shape.corners, 0.06)
    pen.polygon(corners, body)
    outline = corners + corners[:2]
    pen.line(outline, body, _DRAWN // 8, joint="curve")  # Rounds the corners.
    if face.dropped:
        pen.line(_scaled(((0.04, 0.96), (0.96, 0.04))), _STRIKE, _DRAWN // 13)
    if face.die == "dF":
        for stroke in _FATE_STROKES[face.value]:
            pen.line(_scaled(stroke), ink, _DRAWN // 7)
    else:
        digits = _number(face.value, shape.room)
        top = round(_DRAWN * shape.middle) - digits.height // 2
        image.paste(ink, ((_DRAWN - digits.width) // 2, top), digits)
    png = io.BytesIO()
    image.reduce(_DRAWN // _PIXELS).save(png, "PNG")
    return png.getvalue()
