"""The languages that ship: English, and one for each compiled catalogue in this folder."""

from functools import cache
from gettext import NullTranslations
from importlib.resources import files

from bot.core import spoken
from bot.core.message import ENGLISH, Localised

_FOLDER = files("bot.render.locales")
TRANSLATED = sorted(
    file.name.removesuffix(".mo") for file in _FOLDER.iterdir() if file.name.endswith(".mo")
)
CODES = ["en", *TRANSLATED]


def code_for(locale: str) -> str:
    """The language for one of Discord's locales: `es` for `es-419`, and English if none fits."""
    return next((each for each in (locale, locale.partition("-")[0]) if each in CODES), "en")


@cache
def translations(locale: str) -> NullTranslations:
    if (code := code_for(locale)) != locale:
        return translations(code)
    if code not in TRANSLATED:
        return ENGLISH
    with (_FOLDER / f"{code}.mo").open("rb") as file:
        language = Localised(file)
    own = spoken.languages().get(code)
    language.marks = {ord("."): own.decimal, ord(","): own.thousands} if own else {}
    return language
