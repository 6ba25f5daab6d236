"""Turning a file's bytes into text, and asking where they could mean several things."""

import re
import unicodedata
from contextlib import suppress
from itertools import islice

import chardet

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.sheets.files import limits
from bot.sheets.files.labels import WORDS

_WESTERN = "cp1252"
CODE_PAGES = tuple(dict.fromkeys((_WESTERN, *WORDS.code_pages.values())))
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")
# The marks that are left out here have the same bytes in every Windows code page for an alphabet.
_WORD = re.compile(r'[^\s,;:|"–—‘’“”•…]{1,30}')
_WORDS_SHOWN = 8


class Unconfirmed(Refusal):
    """A file in a code page, whose accents only its owner can vouch for."""

    def __init__(self, words: list[str], code_page: str) -> None:
        super().__init__(
            msg(
                "Nothing is imported yet. That file was not saved as UTF-8, so it does not say "
                "which alphabet it uses. Going by your Discord language, I read {words:code}.",
                words=words,
            )
        )
        self.code_page = code_page
        self.readings: dict[str, str] = {}
        """The same words in each other code page that can read them."""
        sample = ", ".join(words).encode(code_page, "replace")
        for other in CODE_PAGES:
            with suppress(UnicodeError):
                self.readings[other] = sample.decode(other)
        self.readings.pop(code_page, None)


def decode(data: bytes, language: str, confirmed: str) -> str:
    """The text of a file, in the code page that was `confirmed` if there is one."""
    # A few accented letters cannot tell one code page from another, so only one is on offer.
    code_page = WORDS.code_pages.get(language) or _WESTERN
    encoding = (
        confirmed
        or chardet.detect(
            data,
            max_bytes=limits.MAX_BYTES,
            include_encodings=(*_UNICODE, code_page),
            no_match_encoding=code_page,
        )["encoding"]
    )
    try:
        text = data.decode(encoding or "")
    except (LookupError, UnicodeError):
        raise Refusal(
            "I can't read that as text. I read JSON, CSV, `.xlsx`, `.ods` and plain text; from a "
            "spreadsheet, save as one of those, or as **CSV UTF-8**."
        ) from None
    if not (confirmed or text.isascii() or str(encoding).lower().startswith("utf")):
        accented = (word[0] for word in _WORD.finditer(text) if not word[0].isascii())
        if words := list(dict.fromkeys(islice(accented, 1_000)))[:_WORDS_SHOWN]:
            raise Unconfirmed(words, code_page)
    return text


def cleaned(text: str) -> str:
    """Text without control characters, with composed accents and one kind of line break."""
    text = unicodedata.normalize("NFC", _CONTROLS.sub("", text))
    return text.replace("\r\n", "\n").replace("\r", "\n")
