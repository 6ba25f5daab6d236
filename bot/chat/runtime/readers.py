"""Which language a reply is in: a private one its reader's, and a public one its server's.

A command words in public, and a control in the way of the message that it is on. Whatever may
answer in the other way is marked with `privately` or `for_its_readers`.
"""

from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import wraps
from gettext import NullTranslations
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar

from bot.core.message import ENGLISH
from bot.render.locales.languages import translations
from bot.render.wording import language, speak, speaking

LANGUAGE, AUTO = "language", "auto"
"""The setting, and its default."""


class _Sendable(Protocol):
    @property
    def private(self) -> bool: ...


P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=_Sendable | None)


class Readers(NamedTuple):
    public: NullTranslations
    private: NullTranslations


_ONLY_ENGLISH = Readers(ENGLISH, ENGLISH)
_readers: ContextVar[Readers] = ContextVar("readers", default=_ONLY_ENGLISH)
current = _readers.get


def readers_of(here: dict[str, str], server: str | None, own: str | None) -> Readers:
    """From a place's settings, and Discord's locales for the server and the user where known."""
    if (chosen := here.get(LANGUAGE, AUTO)) != AUTO:
        server = own = chosen
    return Readers(translations(server or own or "en"), translations(own or server or "en"))


def address(readers: Readers, *, private: bool) -> None:
    """For the rest of this task."""
    _readers.set(readers)
    speak(readers.private if private else readers.public)


def speaking_to(*, private: bool) -> AbstractContextManager[None]:
    return speaking(current().private if private else current().public)


def privately(handle: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Marks a handler or a builder whose words only the user reads."""

    @wraps(handle)
    async def handling(*arguments: P.args, **named: P.kwargs) -> T:
        with speaking_to(private=True):
            return await handle(*arguments, **named)

    return handling


def _is_misworded(reply: _Sendable) -> bool:
    return language() is not (current().private if reply.private else current().public)


def for_its_readers(build: Callable[P, R]) -> Callable[P, R]:
    """Marks a builder that only learns by building whether its reply is private.

    It is run again if that calls for another language, so it must change nothing.
    """

    @wraps(build)
    def building(*arguments: P.args, **named: P.kwargs) -> R:
        reply = build(*arguments, **named)
        if reply is None or not _is_misworded(reply):
            return reply
        with speaking_to(private=reply.private):
            return build(*arguments, **named)

    return building


def for_its_readers_async(build: Callable[P, Awaitable[R]]) -> Callable[P, Coroutine[Any, Any, R]]:
    """`for_its_readers`, for a builder that reads what is stored."""

    @wraps(build)
    async def building(*arguments: P.args, **named: P.kwargs) -> R:
        reply = await build(*arguments, **named)
        if reply is None or not _is_misworded(reply):
            return reply
        with speaking_to(private=reply.private):
            return await build(*arguments, **named)

    return building
