"""A message laid out with Discord's Components V2: blocks of text and controls in one frame.

Such a message has no content or embed, shows a file only through a component, and can never be
edited back into an ordinary one.
"""

from collections.abc import Sequence
from gettext import NullTranslations
from typing import Any

import discord
from discord import ComponentType

from bot.chat.runtime.messages.controls import Item, ItemsView
from bot.core.frozen import Frozen
from bot.core.markup import shorten
from bot.render.text.rolls import MESSAGE_LIMIT

_TEXT_LIMIT = 4_000
"""Of all the text in one such message."""


class Box(Frozen, frozen=True):
    blocks: tuple[str, ...] = ()
    """Markdown, with a line drawn between each and the next. With none there is no frame."""
    colour: int | None = None
    picture: str = ""
    """The address of a small picture beside the first block."""


def _part(kind: ComponentType, **fields: Any) -> dict[str, Any]:
    return {"type": kind.value, **fields}


def _text(markdown: str) -> dict[str, Any]:
    return _part(ComponentType.text_display, content=markdown)


def _framed(box: Box, rows: list[dict[str, Any]]) -> dict[str, Any]:
    first, *others = map(_text, box.blocks)
    if box.picture:
        thumbnail = _part(ComponentType.thumbnail, media={"url": box.picture})
        first = _part(ComponentType.section, components=[first], accessory=thumbnail)
    parts = [first]
    for block in others:
        parts += [_part(ComponentType.separator), block]
    if rows:
        parts += [_part(ComponentType.separator, divider=False), *rows]
    return _part(ComponentType.container, accent_color=box.colour, components=parts)


class BoxView(ItemsView):
    """Carries a reply's text and files, and under them its box with the items inside."""

    def __init__(
        self,
        text: str,
        files: Sequence[str],
        box: Box,
        items: Sequence[Item],
        language: NullTranslations,
    ) -> None:
        super().__init__(items, language)
        self._box = box
        room = min(MESSAGE_LIMIT, _TEXT_LIMIT - sum(map(len, box.blocks)))
        self._above = [_text(shorten(text, room))] if text else []
        self._above += [
            _part(ComponentType.file, file={"url": f"attachment://{name}"}) for name in files
        ]

    def has_components_v2(self) -> bool:
        return True

    def to_components(self) -> list[dict[str, Any]]:
        rows = super().to_components()
        return self._above + ([_framed(self._box, rows)] if self._box.blocks else rows)


def contents_of(message: discord.Message) -> tuple[str, set[str | None]]:
    """The text and the custom ids of a message, whichever way it is laid out."""
    texts, ids = [message.content], set[str | None]()
    parts: list[object] = [*message.components]
    while parts:
        part = parts.pop(0)
        parts[:0] = getattr(part, "children", ())
        if isinstance(part, discord.TextDisplay):
            texts.append(part.content)
        elif isinstance(part, discord.Button | discord.SelectMenu):
            ids.add(part.custom_id)
    return "\n".join(texts), ids
