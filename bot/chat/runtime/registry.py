"""Finding the commands, controls and listeners that the modules under `chat` declare."""

import pkgutil
from collections.abc import Awaitable, Callable, Coroutine
from importlib import import_module
from typing import Any, TypeVar

from discord import app_commands

from bot import chat

Control = Callable[..., Awaitable[None]]
Listener = Callable[..., Coroutine[Any, Any, None]]
C = TypeVar("C", bound=Control)
L = TypeVar("L", bound=Listener)
TopLevel = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu

CONTROLS: dict[str, Control] = {}
LISTENERS: dict[str, Listener] = {}


def control(name: str) -> Callable[[C], C]:
    """Handles the buttons, menus and modals whose custom id is `name:argument:…`.

    It is called with the interaction and those arguments as strings. They are all the state it
    has, so it works after a restart; the name is in old messages, so it never changes.
    """

    def register(handler: C) -> C:
        assert name not in CONTROLS
        CONTROLS[name] = handler
        return handler

    return register


def listener(handler: L) -> L:
    """Handles the discord.py event that it is named after, with the client as first argument."""
    assert handler.__name__ not in LISTENERS
    LISTENERS[handler.__name__] = handler
    return handler


def discover() -> list[TopLevel]:
    """Import every module under `chat`, and return the top-level commands that they hold."""
    kinds = (app_commands.Command, app_commands.Group, app_commands.ContextMenu)
    found: dict[int, TopLevel] = {}
    for module in pkgutil.walk_packages(chat.__path__, "bot.chat."):
        if module.name.count(".") > 2:
            held = vars(import_module(module.name))
            for value in (*held.values(), *held.get("COMMANDS", ())):
                if isinstance(value, kinds) and getattr(value, "parent", None) is None:
                    found[id(value)] = value
    return list(found.values())
