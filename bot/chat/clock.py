"""How old an interaction is by Discord's clock, which the host's may not match."""

import discord

ANSWER_WITHIN_SECONDS = 3
_CREEP = 0.05


def seconds_since(id: int) -> float:
    """By the host's clock, from the time in one of Discord's ids."""
    return (discord.utils.utcnow() - discord.utils.snowflake_time(id)).total_seconds()


class DiscordClock:
    """It learns how far the host is ahead from interactions that were answered in time."""

    def __init__(self) -> None:
        self._ahead = 0.0

    def age(self, apparent: float) -> float:
        return apparent - self._ahead

    def learn(self, apparent: float) -> None:
        """From the apparent age, on arrival, of an interaction whose answer Discord took."""
        age = self.age(apparent)
        self._ahead += age * _CREEP if 0 <= age <= ANSWER_WITHIN_SECONDS else age
