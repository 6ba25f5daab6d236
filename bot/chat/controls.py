"""Buttons and menus as plain values, and the discord.py views that carry them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import discord

from bot.dice.tree import Frozen
from bot.games.procedure import Option
from bot.markup import shorten

T = TypeVar("T")
_MOST_SPARES = 64


class _Button(Frozen, frozen=True):
    label: str
    primary: bool
    disabled: bool

    def widget(self) -> discord.ui.Button[Any]:
        style = discord.ButtonStyle.primary if self.primary else discord.ButtonStyle.secondary
        return discord.ui.Button(label=shorten(self.label, 80), style=style, disabled=self.disabled)


class _Menu(Frozen, frozen=True):
    placeholder: str
    options: tuple[Option, ...]
    least: int
    most: int

    def widget(self) -> discord.ui.Select[Any]:
        options = [
            discord.SelectOption(
                label=shorten(each.label, 100),
                value=each.key,
                description=shorten(each.description, 100) or None,
                default=each.chosen,
            )
            for each in self.options
        ]
        return discord.ui.Select(
            placeholder=shorten(self.placeholder, 150),
            options=options,
            min_values=self.least,
            max_values=min(self.most, len(options)),
        )


Item: TypeAlias = tuple[_Button | _Menu, str]
"""How it looks, and its custom id."""


def custom_id(control: str, *arguments: object) -> str:
    for argument in arguments:
        control += f":{argument}"
    return control


def button(
    label: str, control: str, *arguments: object, primary: bool = False, disabled: bool = False
) -> Item:
    return _Button(label, primary, disabled), custom_id(control, *arguments)


def menu(
    placeholder: str,
    options: Sequence[Option],
    control: str,
    *arguments: object,
    least: int = 1,
    most: int = 1,
) -> Item:
    return _Menu(placeholder, tuple(options), least, most), custom_id(control, *arguments)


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


@lru_cache(maxsize=64)
def _spares(looks: tuple[_Button | _Menu, ...]) -> list[discord.ui.View]:
    return []


def _view(looks: tuple[_Button | _Menu, ...]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for look in looks:
        view.add_item(look.widget())
    # Clicks are routed by custom id, so discord.py has no need to remember the view.
    view.stop()
    return view


class LentView:
    """For one request. Building a view is a tenth of a `/roll`, so those alike are reused."""

    __slots__ = ("_spares", "view")

    def __init__(self, items: Sequence[Item]) -> None:
        looks = tuple([look for look, _ in items])
        self._spares = _spares(looks)
        self.view = self._spares.pop() if self._spares else _view(looks)
        widgets: list[Any] = self.view.children
        for at, (_, id) in enumerate(items):
            widgets[at].custom_id = id

    def give_back(self) -> None:
        if len(self._spares) < _MOST_SPARES:
            self._spares.append(self.view)
