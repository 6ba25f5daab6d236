"""Buttons and menus as plain values, and the discord.py views that carry them."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import discord

from bot.core.frozen import Frozen
from bot.core.markup import shorten
from bot.core.message import Text
from bot.render.wording import plain
from bot.rules.procedures.lines import Option

T = TypeVar("T")


class Button(Frozen, frozen=True):
    custom_id: str
    label: Text
    primary: bool
    disabled: bool

    def widget(self) -> discord.ui.Button[Any]:
        style = discord.ButtonStyle.primary if self.primary else discord.ButtonStyle.secondary
        return discord.ui.Button(
            custom_id=self.custom_id,
            label=shorten(plain(self.label), 80),
            style=style,
            disabled=self.disabled,
        )


class Menu(Frozen, frozen=True):
    custom_id: str
    placeholder: Text
    options: tuple[Option, ...]
    least: int
    most: int

    def widget(self) -> discord.ui.Select[Any]:
        options = [
            discord.SelectOption(
                label=shorten(plain(each.label), 100),
                value=each.key,
                description=shorten(plain(each.description), 100) or None,
                default=each.chosen,
            )
            for each in self.options
        ]
        return discord.ui.Select(
            placeholder=shorten(plain(self.placeholder), 150),
            custom_id=self.custom_id,
            options=options,
            min_values=self.least,
            max_values=min(self.most, len(options)),
            required=self.least > 0,
        )


Item: TypeAlias = Button | Menu


def custom_id(control: str, *arguments: object) -> str:
    for argument in arguments:
        control += f":{argument}"
    return control


def button(
    label: Text, control: str, *arguments: object, primary: bool = False, disabled: bool = False
) -> Button:
    return Button(custom_id(control, *arguments), label, primary, disabled)


def status(label: Text) -> Button:
    """A button that cannot be pressed. It keeps Undo or Redo from under a thumb that taps twice."""
    return button(label, "status", disabled=True)


def menu(
    placeholder: Text,
    options: Sequence[Option],
    control: str,
    *arguments: object,
    least: int = 1,
    most: int = 1,
) -> Item:
    return Menu(custom_id(control, *arguments), placeholder, tuple(options), least, most)


def page_of(things: Sequence[T], page: int, size: int) -> tuple[list[T], int, int]:
    """A page's things, its number held to those that exist, and how many pages there are."""
    pages = -(-len(things) // size)
    page = max(0, min(page, pages - 1))
    return list(things[page * size : (page + 1) * size]), page, pages


def page_buttons(page: int, pages: int, control: str, *arguments: object) -> list[Item]:
    """The control gets the page's number, from 0, as its last argument."""
    if pages < 2:
        return []
    return [
        button("◀ Back", control, *arguments, page - 1, disabled=page == 0),
        button("Next ▶", control, *arguments, page + 1, disabled=page == pages - 1),
    ]


def view_of(items: Sequence[Item]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item.widget())
    # Clicks are routed by custom id, so discord.py has no need to remember the view.
    view.stop()
    return view
