"""Taking an attached file, and asking about its accents where they could be read several ways."""

from collections.abc import Awaitable, Callable
from pathlib import PurePath

import discord
from cachetools import TTLCache
from msgspec import Struct
from msgspec.structs import replace

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction
from bot.chat.runtime.messages.controls import button, menu
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.registry import Control
from bot.core.frozen import Frozen
from bot.core.message import msg, sentences
from bot.core.refusal import Refusal
from bot.render.wording import tr, word
from bot.rules.procedures.lines import Option
from bot.sheets.files import limits
from bot.sheets.files.decoding import Unconfirmed

_ALPHABETS = {
    "cp1252": msg("Western European"),
    "cp1250": msg("Central European"),
    "cp1251": msg("Cyrillic"),
    "cp1253": msg("Greek"),
    "cp1254": msg("Turkish"),
    "cp1257": msg("Baltic"),
    "cp1258": msg("Vietnamese"),
    "cp874": msg("Thai"),
    "cp932": msg("Japanese"),
    "cp949": msg("Korean"),
    "gb18030": msg("Simplified Chinese"),
    "big5": msg("Traditional Chinese"),
}


class Attached(Frozen, frozen=True):
    name: str
    data: bytes
    language: str
    """Its owner's, which tells the code page that their Excel saves in."""
    code_page: str = ""
    """The one that they have confirmed."""


Use = Callable[[Interaction, Attached], Awaitable[Reply]]


class _Waiting(Struct, frozen=True):
    """A file whose owner has been asked about its accents."""

    file: Attached
    use: Use
    code_page: str
    readings: dict[str, str]


# By user and interaction. They are not stored, since nothing is saved before the answer.
_waiting: TTLCache[tuple[int, int], _Waiting] = TTLCache(
    4 * limits.MAX_BYTES, ttl=3_600, getsizeof=lambda waiting: len(waiting.file.data) + 5_000
)

ACCENTS = Control[int, bool]("accents")


async def take_file(interaction: Interaction, attachment: discord.Attachment, use: Use) -> None:
    """Download a file and answer with what `use` makes of it, now or once its accents are known."""
    file = Attached(_name_of(attachment), await _download(attachment), interaction.locale.value)
    try:
        reply = await use(interaction, file)
    except Unconfirmed as doubt:
        waiting = _Waiting(file, use, doubt.code_page, doubt.readings)
        _waiting[interaction.user.id, interaction.id] = waiting
        answers = [
            button(msg("They are right"), ACCENTS, interaction.id, True),
            button(msg("They are wrong"), ACCENTS, interaction.id, False),
        ]
        question = sentences(doubt.message, msg("Are those words right?"))
        reply = Reply(word(question), answers, private=True)
    await respond(interaction, reply)


@ACCENTS.handler
async def accents(interaction: Interaction, id: int, are_right: bool) -> None:
    key = interaction.user.id, id
    if (waiting := _waiting.get(key)) is None:
        raise Refusal("I no longer have that file. If it was not imported, attach it again.")
    readings = waiting.readings
    if not are_right:
        options = [Option(page, words, _ALPHABETS[page]) for page, words in readings.items()]
        text = tr(
            "Pick the right spelling to import the file. If none is right, save it as **CSV "
            "UTF-8** or `.xlsx`, and import that."
        )
        items = [menu(msg("The right spelling"), options, ACCENTS, id, True)] if options else []
        await update(interaction, Reply(text, items, private=True))
        return
    # Taken out first, so that a double click imports once.
    del _waiting[key]
    picked = next((page for page in chosen(interaction) if page in readings), waiting.code_page)
    try:
        reply = await waiting.use(interaction, replace(waiting.file, code_page=picked))
    except Refusal:
        _waiting[key] = waiting
        raise
    await update(interaction, reply)


def _name_of(file: discord.Attachment) -> str:
    """The name that the file was uploaded with.

    Discord strips a filename to plain ASCII, and keeps the original stem as the title.
    """
    suffix = PurePath(file.filename).suffix
    return file.title.removesuffix(suffix) + suffix if file.title else file.filename


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except (discord.HTTPException, OSError):
        raise Refusal("Discord would not give me that file. Attach it again.") from None
