"""A polite limit on heavy work, so that one user cannot slow every table. Light work is free."""

import math
import time

from cachetools import LRUCache

from bot.refusal import Refusal

BURST = 120
"""Units that may be spent at once. They come back at one a second; one is a millisecond or so."""


class Allowance:
    def __init__(self) -> None:
        self._clear_at: LRUCache[int, float] = LRUCache(10_000)

    def check(self, user: int) -> None:
        wait = self._clear_at.get(user, 0) - time.monotonic() - BURST
        if wait > 0:
            raise Refusal(
                "That is a lot of heavy work in a short time. Give me "
                f"{math.ceil(wait) + 1} seconds, so that other tables get their turn."
            )

    def spend(self, user: int, units: int) -> None:
        if units:
            self._clear_at[user] = max(self._clear_at.get(user, 0), time.monotonic()) + units
