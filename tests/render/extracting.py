"""The catalogue of messages, as Babel extracts it from the source."""

from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg

SOURCE = Path(__file__).parents[2] / "bot"


@cache
def templates():
    """Each template, and the singular and plural of those that have both."""
    with (SOURCE / "render/locales/babel.cfg").open() as mapping:
        methods, options = parse_mapping_cfg(mapping)
    found = [message for _, _, message, _, _ in extract_from_dir(SOURCE, methods, options)]
    return {form for each in found for form in ([each] if isinstance(each, str) else each)}
