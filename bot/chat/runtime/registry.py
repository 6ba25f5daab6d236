"""Finding the commands, controls and listeners that the modules under `chat` declare."""

import inspect
import pkgutil
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from importlib import import_module
from typing import Any, Generic, TypeVar, TypeVarTuple

import msgspec
from discord import app_commands

from bot import chat
from bot.core.refusal import Refusal

A = TypeVarTuple("A")
Listener = Callable[..., Coroutine[Any, Any, None]]
L = TypeVar("L", bound=Listener)
TopLevel = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu

CONTROLS: dict[str, "Control[*tuple[Any, ...]]"] = {}
LISTENERS: defaultdict[str, list[Listener]] = defaultdict(list)


class Control(Generic[*A]):
    """A kind of button, menu or modal, with the types of the arguments in its custom id.

    The arguments are all the state that it has, so it works after a restart. Its name is in old
    messages, so it never changes, and arguments may only be added at the end, with defaults. Only
    the last one may hold a colon.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def handler(
        self, handle: Callable[[Any, *A], Awaitable[None]]
    ) -> Callable[[Any, *A], Awaitable[None]]:
        """Decorates the function that takes the interaction and the arguments."""
        assert self.name not in CONTROLS
        CONTROLS[self.name] = self
        self._handle: Callable[..., Awaitable[None]] = handle
        _, *self._parameters = inspect.signature(handle, eval_str=True).parameters.values()
        return handle

    def custom_id(self, *arguments: *A) -> str:
        parts = (int(each) if isinstance(each, bool) else each for each in arguments)
        return ":".join(map(str, (self.name, *parts)))

    def _arguments(self, texts: list[str]) -> list[Any]:
        missing = self._parameters[len(texts) :]
        if len(texts) > len(self._parameters) or any(p.default is p.empty for p in missing):
            raise msgspec.ValidationError
        pairs = zip(texts, self._parameters, strict=False)
        return [msgspec.convert(text, each.annotation, strict=False) for text, each in pairs]


async def use_control(interaction: Any) -> None:
    name, colon, rest = interaction.data["custom_id"].partition(":")
    try:
        control = CONTROLS[name]
        arguments = control._arguments(
            rest.split(":", len(control._parameters) - 1) if colon else []
        )
    except (KeyError, msgspec.ValidationError):
        raise Refusal("That button no longer works. Run its command again.") from None
    await control._handle(interaction, *arguments)


def listener(handler: L) -> L:
    """Handles the discord.py event that it is named after, with the client as first argument."""
    LISTENERS[handler.__name__].append(handler)
    return handler


async def tell_listeners(event: str, /, *arguments: Any) -> None:
    """Each in turn. One that fails does not keep the others from hearing of it."""
    failures = []
    for handler in LISTENERS[event]:
        try:
            await handler(*arguments)
        except Exception as error:
            failures.append(error)
    if failures:
        raise failures[0] if len(failures) == 1 else ExceptionGroup(event, failures)


def discover() -> list[TopLevel]:
    """Import the modules in `chat`'s folders, and return the top-level commands that they hold."""
    kinds = (app_commands.Command, app_commands.Group, app_commands.ContextMenu)
    found: dict[int, TopLevel] = {}
    for module in pkgutil.walk_packages(chat.__path__, "bot.chat."):
        # The playground needs libraries that a host may not have installed.
        if module.name.count(".") > 2 and not module.name.startswith("bot.chat.playground."):
            held = vars(import_module(module.name))
            for value in (*held.values(), *held.get("COMMANDS", ())):
                if isinstance(value, kinds) and getattr(value, "parent", None) is None:
                    found[id(value)] = value
    return list(found.values())
