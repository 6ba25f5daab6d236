"""The catalogue of messages, as Babel extracts it from the source."""

from functools import cache
from pathlib import Path

from bot.render.locales import update

SOURCE = Path(__file__).parents[2] / "bot"
extracted = cache(update.extracted)


@cache
def templates():
    """Each template, and the singular and plural of those that have both."""
    found = [message.id for message in extracted() if message.id]
    return {form for each in found for form in ([each] if isinstance(each, str) else each)}
