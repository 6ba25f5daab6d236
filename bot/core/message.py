"""What a user reads, kept as a whole sentence with named values until it is worded.

A template is Markdown of our own, and the key under which gettext finds its translation. Values are
data. They are escaped when worded, so a user's text stays text. After a colon, a placeholder says
how its value is shown:

    {name}               text, a number, or another message; several have commas between them
    {names:or}           `a, b or c`; also `and`, `lines`, `dots`, `arrows` and `sentences`
    {name:code}          in a code span, cut at 80 letters, or at 30 with `code30`
    {title:plain60}      as text without its formatting, cut at 60 letters
    {bonus:+}            with its sign
    {most:,}             with its thousands marked, as the language does
    {chance:%}           0.25 as 25%
    {id:user}            a mention; also `role`, `channel`, and `ago` or `date` for a Unix time
    {comment:comment}    a user's text whose mentions and emoji still show
    {key:term}           a stored key or a game file's word, translated if it is one of ours
    {text:raw}           Markdown that is already safe

A template with no values is used as it is, braces and all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from string import Formatter
from typing import Protocol, TypeAlias

from bot.core import markup
from bot.core.frozen import Frozen

ENGLISH = NullTranslations()
_TAGS = {
    "user": "<@{}>",
    "role": "<@&{}>",
    "channel": "<#{}>",
    "ago": "<t:{}:R>",
    "date": "<t:{}:d>",
}
_JOINERS = {"lines": "\n", "sentences": " ", "dots": " · ", "arrows": " → "}


class Localised(GNUTranslations):
    marks: dict[int, str]
    """What the language writes for the point and the comma of `1,250.5`."""


class Message(Frozen, frozen=True):
    """Make one with `msg` or `plural`. It can be stored, so its fields are never renamed."""

    template: str
    values: tuple[tuple[str, Atom | tuple[Atom, ...]], ...] = ()
    many: str = ""
    """The template for any `count` but 1."""

    def __getitem__(self, name: str) -> Atom | tuple[Atom, ...]:
        return dict(self.values)[name]

    def __str__(self) -> str:
        """In English, for logs and tests. Replies go through `render.wording`."""
        return word(self, ENGLISH)


class HasName(Protocol):
    @property
    def name(self) -> str: ...


Atom: TypeAlias = str | int | float | Message
Value: TypeAlias = Atom | HasName | Iterable[Atom | HasName]
"""A character, an entry or the like stands for its name."""
Text: TypeAlias = str | Message
"""A message, or a name or other text that is the same in every language."""


def _atom(value: object) -> Atom:
    if isinstance(value, bool):
        return int(value)
    return value if isinstance(value, str | int | float | Message) else value.name  # type: ignore[attr-defined]


def _stored(value: Value) -> Atom | tuple[Atom, ...]:
    if isinstance(value, str) or type(value) is int:
        return value
    return tuple(map(_atom, value)) if isinstance(value, Iterable) else _atom(value)


def msg(template: str, /, **values: Value) -> Message:
    """The template must be a literal, so that it can be extracted."""
    return Message(template, tuple([(name, _stored(value)) for name, value in values.items()]))


def plural(one: str, many: str, /, count: int, **values: Value) -> Message:
    return Message(one, msg(one, count=count, **values).values, many)


def as_message(text: str | Message, /, **values: Value) -> Message:
    """For functions that take a literal template with its values, or a ready message."""
    return text if isinstance(text, Message) else msg(text, **values)


def declared(template: Text, /, **values: Value) -> Message:
    """A message whose template is extracted from elsewhere: a data file of ours, or a `term`.

    What a server's own game says is never a template, and comes as a ready message.
    """
    return as_message(template, **values)


def term(word: str) -> str:
    """Mark a word that is stored as a key and translated where it is shown, such as a label."""
    return word


def key_text(key: str) -> Message:
    """A `term` or a word from a game file, which is translated if it is ours and always escaped."""
    return msg("{key:term}", key=key)


def figures(number: str) -> Message:
    """A number that is already written out, such as `1,250.5`, to be shown in the reader's way."""
    return msg("{number:,}", number=number)


def with_texts(text: Text, change: Callable[[str], str]) -> Text:
    """The same, with every text in it that is not ours changed: a name, say, or a comment."""
    if isinstance(text, str):
        return change(text)

    def changed(value: Atom) -> Atom:
        return with_texts(value, change) if isinstance(value, str | Message) else value

    values = tuple(
        (name, tuple(map(changed, value)) if isinstance(value, tuple) else changed(value))
        for name, value in text.values
    )
    return Message(text.template, values, text.many)


def sentences(*parts: Message | None) -> Message:
    """Whole sentences, one after another."""
    return msg("{parts:sentences}", parts=filter(None, parts))


@lru_cache(maxsize=4096)
def _pieces(template: str) -> tuple[tuple[str, str | None, tuple[str, ...]], ...]:
    """Each stretch of text, with the placeholder after it. Unnamed ones are numbered."""
    pieces = []
    for at, (text, name, spec, _) in enumerate(Formatter().parse(template)):
        pieces.append((text, str(at) if name == "" else name, tuple((spec or "").split())))
    return tuple(pieces)


def word(text: Text, language: NullTranslations, *, plain: bool = False) -> str:
    """As Markdown, or with `plain` for a label, where Discord shows no formatting."""
    if isinstance(text, str):
        return text if plain else markup.escape(text)
    values = dict(text.values)
    if text.many:
        count = values["count"]
        assert isinstance(count, int)
        template = language.ngettext(text.template, text.many, abs(count))
    else:
        template = text.template and language.gettext(text.template)
    if plain:
        template = template.replace("**", "").replace("`", "")
    if not values:
        return template
    worded = ""
    for literal, name, how in _pieces(template):
        worded += literal if name is None else literal + _shown(values[name], how, language, plain)
    return worded


def _shown(
    value: Atom | tuple[Atom, ...], how: tuple[str, ...], language: NullTranslations, plain: bool
) -> str:
    if isinstance(value, tuple):
        return _listed([_shown(each, how, language, plain) for each in value], how, language)
    style = how[0] if how else ""
    if style.startswith("plain") and isinstance(value, str | Message):
        value = markup.shorten(word(value, language, plain=True), int(style[5:]))
    if isinstance(value, Message):
        return word(value, language, plain=plain)
    if style.startswith("code"):
        return str(value) if plain else markup.code(str(value), int(style[4:] or 80))
    if style in _TAGS:
        return _TAGS[style].format(value)
    if style == ",":
        return with_marks(
            markup.typeset(value if isinstance(value, str) else f"{value:,}"), language
        )
    if isinstance(value, str):
        value = language.gettext(value) if style == "term" and value else value
        if plain or style == "raw":
            return value
        return markup.escape_comment(value) if style == "comment" else markup.escape(value)
    if style == "%":
        return markup.percent(value)
    numeral = "+" * (style == "+" and value >= 0) + markup.numeral(value)
    return with_marks(numeral, language) if "." in numeral else numeral


def with_marks(figures: str, language: NullTranslations) -> str:
    """A number written the English way, with the language's marks for decimals and thousands."""
    return figures.translate(language.marks) if isinstance(language, Localised) else figures


def _listed(parts: list[str], how: tuple[str, ...], language: NullTranslations) -> str:
    joining = how[-1] if how else ""
    if joining not in ("or", "and") or len(parts) < 2:
        return _JOINERS.get(joining, ", ").join(parts)
    ends = {"first": ", ".join(parts[:-1]), "last": parts[-1]}
    if joining == "or":
        return word(msg("{first:raw} or {last:raw}", **ends), language)
    return word(msg("{first:raw} and {last:raw}", **ends), language)
