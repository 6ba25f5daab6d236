"""Reading what phones and PDFs produce as the characters that were meant."""

import re

from bot.core.markup import MENTION

_LOOKALIKES = {
    "-": "−–—‐‑‒﹣",
    "*": "×✕✖∗",
    "/": "÷∕⁄",
    '"': "“”„‟«»",
    "'": "‘’‚ʼ",
    " ": "\x01\x02\x03\x04\t\n\r\\\u00a0\u202f\u205f\u3000"
    + "".join(map(chr, range(0x2000, 0x200B))),
}
# `translate` is slow over a character that its table lacks.
_PLAIN = {code: chr(code) for code in range(128)}
_PLAIN |= {ord(odd): plain for plain, odds in _LOOKALIKES.items() for odd in odds}
_PLAIN |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width forms
_PLAIN_LOWER = {code: plain.lower() for code, plain in _PLAIN.items()}
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(text: str) -> str:
    """Trim a text, drop unseen characters and spell out `≥` and `≤`.

    These change its length, so they are done before any position in it is noted.
    """
    if not text.isascii():
        text = _UNSEEN.sub("", text).replace("≥", ">=").replace("≤", "<=")
    return text.strip(" \t\r\n`")


def make_plain(text: str) -> str:
    return tidy(text).translate(_PLAIN)


def shadow(text: str) -> str:
    """Tidy text as the grammar reads it: plain, in lower case, each character in its place.

    Mentions and custom emoji are blanked to a sign that only a comment or label can hold.
    """
    if "<" in text:
        text = MENTION.sub(lambda mention: "§" * len(mention[0]), text)
    is_plain = text.isascii() and text.isprintable() and "\\" not in text
    return text.lower() if is_plain else text.translate(_PLAIN_LOWER)
