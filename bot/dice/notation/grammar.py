"""Parsers for the one grammar."""

import zlib
from contextlib import suppress
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer
from platformdirs import user_cache_path


def parser_for(start: str, transformer: Transformer[Token, Any]) -> Lark:
    """Its tables take 0.2 s to build, so Lark keeps them in the user's cache folder if it can."""
    grammar = files("astragal_grammar").joinpath("roll.lark").read_text(encoding="utf-8")
    cache: str | bool = False
    with suppress(OSError, RuntimeError):
        folder = user_cache_path("astragal", appauthor=False, ensure_exists=True)
        cache = str(folder / f"{start}-{zlib.crc32(grammar.encode()):x}.lark")
    return Lark(grammar, parser="lalr", start=start, transformer=transformer, cache=cache)
