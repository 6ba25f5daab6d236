"""How old an interaction is by Discord's clock, which the host's may not match."""

import time
from email.utils import parsedate_to_datetime
from types import SimpleNamespace

import aiohttp
import discord

ANSWER_WITHIN_SECONDS = 3
_CREEP = 0.05


def seconds_since(id: int) -> float:
    """By the host's clock, from the time in one of Discord's ids."""
    return (discord.utils.utcnow() - discord.utils.snowflake_time(id)).total_seconds()


class DiscordClock:
    """How far the host's clock is ahead of Discord's.

    It is set from the dates on Discord's responses at start, and kept right by the interactions
    that were answered in time.
    """

    def __init__(self) -> None:
        self._ahead = 0.0

    def age(self, apparent: float) -> float:
        return apparent - self._ahead

    def setter(self) -> aiohttp.TraceConfig:
        """A trace for an HTTP session, which sets this clock by each response's Date header."""

        async def on_start(_: object, request: SimpleNamespace, __: object) -> None:
            request.sent = time.time()

        async def on_end(
            _: object, request: SimpleNamespace, end: aiohttp.TraceRequestEndParams
        ) -> None:
            try:
                date = parsedate_to_datetime(end.response.headers["Date"]).timestamp()
            except (KeyError, ValueError):
                return
            # The date is rounded down to a second, and was written while the request was away.
            least, most = request.sent - date - 1, time.time() - date
            if not least <= self._ahead <= most:
                self._ahead = (least + most) / 2

        trace = aiohttp.TraceConfig()
        trace.on_request_start.append(on_start)
        trace.on_request_end.append(on_end)
        return trace

    def learn(self, apparent: float) -> None:
        """From the apparent age, on arrival, of an interaction whose answer Discord took."""
        age = self.age(apparent)
        self._ahead += age * _CREEP if 0 <= age <= ANSWER_WITHIN_SECONDS else age
