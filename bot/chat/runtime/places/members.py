"""Finding a server's members by what someone has written, without the members intent.

Discord answers a request for an id, or for the start of a user name or nickname, without it.
"""

import asyncio
import re
from collections.abc import Sequence

import discord

from bot.core.message import Message, msg
from bot.play.characters.finding import MENTION

_MOST_FOUND = 100
"""Discord's limit for one request."""
_SECONDS = 10
_ID = re.compile(r"[0-9]{15,20}")


async def find_all(
    guild: discord.Guild | None, names: Sequence[str]
) -> tuple[dict[str, int], list[Message]]:
    """The user for each name that means just one, and what is wrong with each of the others."""
    answers = await asyncio.gather(*(_find(guild, name) for name in names))
    found = {name: it for name, it in zip(names, answers, strict=True) if isinstance(it, int)}
    return found, [each for each in answers if not isinstance(each, int)]


async def _find(guild: discord.Guild | None, typed: str) -> int | Message:
    mention = MENTION.fullmatch(f"<@{typed}>" if _ID.fullmatch(typed) else typed)
    name = typed.removeprefix("@").strip() or typed
    unanswered = msg("Discord would not tell me who {typed:code} is.", typed=typed)
    if guild is None or guild.unavailable:
        return unanswered
    ids = [int(mention[1])] if mention else None
    request = guild.query_members(
        None if ids else name, user_ids=ids, limit=_MOST_FOUND, cache=False
    )
    try:
        begun = await asyncio.wait_for(request, _SECONDS)
    except (TimeoutError, ConnectionError, RuntimeError):
        return unanswered
    people = [each for each in begun if not each.bot]
    by_user_name = [each for each in people if ids or _same(each.name, name)]
    if by_user_name and (ids or typed.startswith("@")):
        return by_user_name[0].id
    found = [it for it in people if any(_same(n, name) for n in (it.name, it.nick, it.global_name))]
    if len(found) > 1 or len(begun) == _MOST_FOUND:
        return msg("{typed:code} could be several members. Write `@` and a user name.", typed=typed)
    return found[0].id if found else msg("I found no member called {typed:code}.", typed=typed)


def _same(name: str | None, typed: str) -> bool:
    return name is not None and name.casefold() == typed.casefold()
