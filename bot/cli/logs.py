"""The log: one line an event on standard error, with nothing that a player typed."""

import logging
import traceback
from typing import Any


class _Formatter(logging.Formatter):
    def formatException(self, exc_info: Any) -> str:
        """Where each error arose and its kind. Its message may quote a player, or hold a token."""
        error, chain = exc_info[1], list[BaseException]()
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(map(_described, reversed(chain)))


def _described(error: BaseException) -> str:
    codes = [getattr(error, name, None) for name in ("sqlite_errorname", "errno", "status", "code")]
    kind = " ".join(map(str, [type(error).__qualname__, *filter(None, codes)]))
    frames = traceback.format_tb(error.__traceback__)
    return "".join(["Traceback (most recent call last):\n", *frames, kind])


def start(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    handler.addFilter(_is_wanted)
    logging.basicConfig(level=logging.WARNING if level == "INFO" else level, handlers=[handler])
    for name in ("bot", "discord.gateway"):
        logging.getLogger(name).setLevel(level)


def _is_wanted(record: logging.LogRecord) -> bool:
    if record.name == "asyncio":
        # The lines after the first show a failed task, with its exception's message.
        record.msg, record.args = record.getMessage().partition("\n")[0], None
    return "voice will NOT be supported" not in str(record.msg)
