"""Letting hours and days go by, for what the bot dates."""

import time


class Calendar:
    def __init__(self, monkeypatch):
        self._ahead, real = 0, time.time
        monkeypatch.setattr("time.time", lambda: real() + self._ahead)

    def wait(self, *, hours):
        self._ahead += hours * 3600
