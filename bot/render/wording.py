"""Wording messages in the language of whoever is being answered."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from gettext import NullTranslations
from typing import TypeVarTuple

from bot.core import message
from bot.core.message import Text, Value, msg, plural

A = TypeVarTuple("A")

_language: ContextVar[NullTranslations] = ContextVar("language", default=message.ENGLISH)
language = _language.get


def speak(translations: NullTranslations) -> None:
    """For the rest of this task."""
    _language.set(translations)


@contextmanager
def speaking(translations: NullTranslations) -> Iterator[None]:
    token = _language.set(translations)
    try:
        yield
    finally:
        _language.reset(token)


def word(text: Text) -> str:
    """As Markdown. Text that is no message is escaped."""
    return message.word(text, language())


def plain(text: Text) -> str:
    """For a label, a suggestion or a chart, where no formatting shows."""
    return text if isinstance(text, str) else message.word(text, language(), plain=True)


def tr(template: str, /, **values: Value) -> str:
    """A literal template, worded at once as Markdown."""
    return word(msg(template, **values))


def tr_plural(one: str, many: str, /, count: int, **values: Value) -> str:
    return word(plural(one, many, count, **values))


def tr_term(key: str) -> str:
    """A label, flag or other `term`, as plain text. A user's own word comes back as it is."""
    return key and language().gettext(key)


def with_marks(figures: str) -> str:
    """A number written the English way, such as `1,250.5`, as the reader writes it."""
    return message.with_marks(figures, language())


def cached_by_language(function: Callable[[*A], str]) -> Callable[[*A], str]:
    """Remember what a function words, apart for each language. Its arguments must be small."""

    @lru_cache(maxsize=1024)
    def cached(_: NullTranslations, *arguments: *A) -> str:
        return function(*arguments)

    return lambda *arguments: cached(language(), *arguments)
