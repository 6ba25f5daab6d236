"""Buttons and menus as plain values, and the discord.py views that carry them."""

from collections.abc import Sequence
from gettext import NullTranslations
from typing import Any, TypeAlias, TypeVar, TypeVarTuple

import discord

from bot.chat.runtime.registry import CONTROLS, Control
from bot.core.frozen import Frozen
from bot.core.markup import shorten
from bot.core.message import Text, msg
from bot.core.refusal import Refusal
from bot.render.wording import plain, speaking
from bot.rules.procedures.lines import Option

T = TypeVar("T")
A = TypeVarTuple("A")
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value
_PRIMARY, _SECONDARY = discord.ButtonStyle.primary.value, discord.ButtonStyle.secondary.value
_LONGEST_ID = 100
ROWS = A_ROW = 5
"""In one message, and buttons in one row."""


class Button(Frozen, frozen=True):
    custom_id: str
    label: Text
    primary: bool
    disabled: bool

    def payload(self) -> dict[str, Any]:
        return {
            "type": _BUTTON,
            "style": _PRIMARY if self.primary else _SECONDARY,
            "custom_id": self.custom_id,
            "label": shorten(plain(self.label), 80),
            "disabled": self.disabled,
        }


class Menu(Frozen, frozen=True):
    custom_id: str
    placeholder: Text
    options: tuple[Option, ...]
    least: int
    most: int

    def payload(self) -> dict[str, Any]:
        options = [
            discord.SelectOption(
                label=shorten(plain(each.label), 100),
                value=each.key,
                description=shorten(plain(each.description), 100) or None,
                default=each.chosen,
            ).to_dict()
            for each in self.options
        ]
        return {
            "type": discord.ComponentType.select.value,
            "custom_id": self.custom_id,
            "placeholder": shorten(plain(self.placeholder), 150),
            "options": options,
            "min_values": self.least,
            "max_values": min(self.most, len(options)),
            "required": self.least > 0,
        }


class PeopleMenu(Menu, frozen=True):
    """Discord fills it with the server's members, and perhaps its roles."""

    roles: bool

    def payload(self) -> dict[str, Any]:
        kinds = discord.ComponentType
        return {
            "type": (kinds.mentionable_select if self.roles else kinds.user_select).value,
            "custom_id": self.custom_id,
            "placeholder": shorten(plain(self.placeholder), 150),
        }


class Row(Frozen, frozen=True):
    """Buttons that have a row to themselves. Other buttons fill rows of five, in order."""

    buttons: tuple[Button, ...]


Item: TypeAlias = Button | Menu | Row


def button(
    label: Text, control: Control[*A], *arguments: *A, primary: bool = False, disabled: bool = False
) -> Button:
    return Button(control.custom_id(*arguments), label, primary, disabled)


def offered(refusal: Refusal) -> list[Button]:
    """A button for each way forward whose arguments fit in a custom id."""
    buttons = (
        button(each.label, CONTROLS[each.control], *each.arguments) for each in refusal.offers
    )
    return [each for each in buttons if len(each.custom_id) <= _LONGEST_ID][:A_ROW]


def status(label: Text) -> Button:
    """A button that cannot be pressed. It keeps Undo or Redo from under a thumb that taps twice."""
    return Button("status", label, primary=False, disabled=True)


def menu(
    placeholder: Text,
    options: Sequence[Option],
    control: Control[*A],
    *arguments: *A,
    least: int = 1,
    most: int = 1,
) -> Menu:
    return Menu(control.custom_id(*arguments), placeholder, tuple(options), least, most)


def people_menu(placeholder: Text, control: Control[*A], *arguments: *A, roles: bool) -> Menu:
    return PeopleMenu(control.custom_id(*arguments), placeholder, (), 1, 1, roles)


def page_of(things: Sequence[T], page: int, size: int) -> tuple[list[T], int, int]:
    """A page's things, its number held to those that exist, and how many pages there are."""
    pages = -(-len(things) // size)
    page = max(0, min(page, pages - 1))
    return list(things[page * size : (page + 1) * size]), page, pages


def page_buttons(page: int, pages: int, control: Control[*A, int], *arguments: *A) -> list[Item]:
    """The control gets the page's number, from 0, as its last argument."""
    if pages < 2:
        return []
    return [
        button(msg("◀ Back"), control, *arguments, page - 1, disabled=page == 0),
        button(msg("Next ▶"), control, *arguments, page + 1, disabled=page == pages - 1),
    ]


def rows_of(items: Sequence[Item]) -> list[list[Button | Menu]]:
    rows: list[list[Button | Menu]] = []
    has_room = False
    for item in items:
        if isinstance(item, Button) and has_room:
            rows[-1].append(item)
        else:
            rows.append([*item.buttons] if isinstance(item, Row) else [item])
        has_room = isinstance(item, Button) and len(rows[-1]) < A_ROW
    return [row for row in rows if row]


class ItemsView(discord.ui.View):
    """Carries items to Discord. Clicks are routed by custom id, so it has no widgets or state."""

    def __init__(self, items: Sequence[Item], language: NullTranslations) -> None:
        super().__init__(timeout=None)
        self._rows, self._language = rows_of(items), language
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        with speaking(self._language):
            return [
                {"type": _ROW, "components": [each.payload() for each in row]} for row in self._rows
            ]
