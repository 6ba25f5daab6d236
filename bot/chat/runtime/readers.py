"""Which language a reply is in: a private one its reader's, and a public one its server's.

An interaction is worded for its user. Whatever may be public says so with `speaking_to`,
`publicly` or `for_its_readers`. The outermost of these decides. Where no interaction is being
answered, `in_channel` comes first.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import (
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
    nullcontext,
    suppress,
)
from contextvars import ContextVar
from functools import wraps
from gettext import NullTranslations
from typing import Any, ParamSpec, TypeVar

import discord
from cachetools import LRUCache

from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.places.reach import AnyInteraction, is_all_private
from bot.core.message import ENGLISH
from bot.render.locales.languages import translations
from bot.render.wording import language, speak, speaking
from bot.store import settings
from bot.store.engine.failures import Unavailable

LANGUAGE, AUTO = "language", "auto"
"""The setting, and its default."""
P = ParamSpec("P")
T = TypeVar("T")

_public: ContextVar[NullTranslations] = ContextVar("public", default=ENGLISH)
# Discord tells only interactions the locale of a DM, or of a server that the bot is not in.
_last_locales: LRUCache[int, discord.Locale] = LRUCache(20_000)
_AS_IT_IS = nullcontext()


async def _chosen(client: Any, guild: int, channel: int) -> str | None:
    """The language that `/setup language` has set, unless that is `auto`."""
    with suppress(Unavailable):
        known = await settings.load(client.services.database.read(guild))
        if (chosen := known.of(channel).get(LANGUAGE, AUTO)) != AUTO:
            return chosen
    return None


async def address_user(interaction: AnyInteraction) -> None:
    """Choose the languages that the rest of this task answers an interaction in."""
    guild = interaction.guild_id or -interaction.user.id
    channel = getattr(interaction.channel, "parent_id", None) or interaction.channel_id or 0
    own = interaction.locale
    server = own if is_all_private(interaction) else interaction.guild_locale or own
    if interaction.client.get_guild(guild) is None:
        _last_locales[guild] = server
    chosen = await _chosen(interaction.client, guild, channel)
    speak(translations(chosen or own.value))
    _public.set(translations(chosen or server.value))


@contextmanager
def only(spoken: NullTranslations) -> Iterator[None]:
    """Word everything in this language, whatever is marked inside."""
    token = _public.set(spoken)
    try:
        with speaking(spoken):
            yield
    finally:
        _public.reset(token)


@asynccontextmanager
async def in_channel(client: discord.Client, guild: int, channel: int) -> AsyncIterator[None]:
    """Word for everyone in a channel, whoever has caused the work and wherever they did."""
    server = client.get_guild(guild)
    place = server.get_channel_or_thread(channel) if server else None
    locale = server.preferred_locale if server else _last_locales.get(guild)
    chosen = await _chosen(client, guild, getattr(place, "parent_id", None) or channel)
    with only(translations(chosen or (locale.value if locale else "en"))):
        yield


def speaking_to(*, private: bool) -> AbstractContextManager[None]:
    own, public = language(), _public.get()
    return _AS_IT_IS if own is public else only(own if private else public)


def publicly(build: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Marks a builder or a handler whose words everyone reads."""

    @wraps(build)
    async def building(*arguments: P.args, **named: P.kwargs) -> T:
        with speaking_to(private=False):
            return await build(*arguments, **named)

    return building


def for_its_readers(build: Callable[P, Reply]) -> Callable[P, Reply]:
    """Marks a builder that only learns by building whether its reply is private.

    It is run again if that calls for another language, so it must change nothing.
    """

    @wraps(build)
    def building(*arguments: P.args, **named: P.kwargs) -> Reply:
        with speaking_to(private=True):
            reply = build(*arguments, **named)
        if reply.private or language() is _public.get():
            return reply
        with speaking_to(private=False):
            return build(*arguments, **named)

    return building
