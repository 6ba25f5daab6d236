"""What a reply holds, and how it becomes a request to Discord."""

import io
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from gettext import NullTranslations
from typing import Any, TypeVar

import aiohttp
import discord
import msgspec
from discord import app_commands
from msgspec import Struct

from bot.chat.runtime.messages.boxes import Box, BoxView
from bot.chat.runtime.messages.controls import Item, ItemsView
from bot.core.markup import shorten
from bot.core.message import Text
from bot.render import wording
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import plain
from bot.rules.procedures.lines import Option

T = TypeVar("T")
_BROKEN = (aiohttp.ClientError, ConnectionError, TimeoutError)
UNDELIVERED = (discord.HTTPException, *_BROKEN)
"""The ways in which a request to Discord fails."""
_TRIES = 3
LABEL_MARK = " ▸ "
"""In a suggestion's label, it parts the value from what explains it."""


class Upload(Struct, frozen=True):
    name: str
    data: bytes
    description: str | None = None
    """Alt text."""


class Reply(Struct, frozen=True):
    text: str = ""
    items: Sequence[Item] = ()
    private: bool = False
    embed: discord.Embed | None = None
    uploads: Sequence[Upload] = ()
    ping: Sequence[int] = ()
    box: Box | None = None
    """Shown under the text, in place of any embed."""
    language: NullTranslations = msgspec.field(default_factory=wording.language)
    """That of its text. Its labels are worded in the same, when it is sent."""


def overflow(whole: str | None, spoiler: bool = False) -> list[Upload]:
    """The attachment for a text that had to shed detail."""
    return [Upload("SPOILER_" * spoiler + "in-full.md", whole.encode())] if whole else []


def is_public(interaction: discord.Interaction[Any]) -> bool:
    """Of the message whose control was used."""
    return not (interaction.message and interaction.message.flags.ephemeral)


def chosen(interaction: discord.Interaction[Any]) -> list[str]:
    """What was picked in a menu."""
    data: Any = interaction.data
    return list(data.get("values", ()))


def read_labels_as_values(interaction: discord.Interaction[Any]) -> None:
    """Cut each suggestion's label among a command's options down to its value, in place.

    Discord's clients send the label when a command is recalled, pasted or edited after the pick.
    """
    level: Any = interaction.data
    while (options := level.get("options")) and "value" not in options[0]:
        level = options[0]
    for option in options or ():
        value, mark, _ = str(option["value"]).partition(LABEL_MARK)
        if mark and isinstance(command := interaction.command, app_commands.Command):
            suggested = [each.display_name for each in command.parameters if each.autocomplete]
            if option["name"] in suggested:
                option["value"] = value


class Field(Struct, frozen=True):
    key: str
    label: Text
    longest: int
    placeholder: Text = ""
    text: str = ""
    required: bool = False
    about: Text = ""
    options: Sequence[Option] = ()
    """With these it is a menu, and `text` is the key of the one that is picked."""


def _input(field: Field) -> discord.ui.Item[Any]:
    if field.options:
        options = [
            discord.SelectOption(label=plain(it.label), value=it.key, default=it.key == field.text)
            for it in field.options
        ]
        return discord.ui.Select(
            custom_id=field.key,
            options=options,
            min_values=int(field.required),
            required=field.required,
        )
    return discord.ui.TextInput(
        custom_id=field.key,
        style=discord.TextStyle.long if field.longest > 1_000 else discord.TextStyle.short,
        max_length=field.longest,
        placeholder=shorten(plain(field.placeholder), 100) or None,
        default=field.text or None,
        required=field.required,
    )


def modal_of(title: Text, fields: Sequence[Field], custom_id: str) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=shorten(plain(title), 45), custom_id=custom_id)
    for field in fields:
        label, about = shorten(plain(field.label), 45), shorten(plain(field.about), 100) or None
        modal.add_item(discord.ui.Label(text=label, description=about, component=_input(field)))
    # It too is routed by custom id; a dismissed one would otherwise stay in memory.
    modal.stop()
    return modal


def filled_in(interaction: discord.Interaction[Any]) -> dict[str, str]:
    """What was typed or picked in a modal, by each field's custom id."""
    data: Any = interaction.data
    fields = [row.get("component") or row["components"][0] for row in data["components"]]
    return {
        field["custom_id"]: field.get("value") or "".join(field.get("values") or ())
        for field in fields
    }


def _files(reply: Reply) -> list[discord.File]:
    return [
        discord.File(io.BytesIO(upload.data), upload.name, description=upload.description)
        for upload in reply.uploads
    ]


def send(call: Callable[..., Awaitable[T]], reply: Reply, **fields: Any) -> Awaitable[T]:
    """Through any discord.py call that sends a new message."""
    if reply.embed:
        fields["embed"] = reply.embed
    if reply.uploads:
        fields["files"] = _files(reply)
    if reply.ping:
        users = [discord.Object(user) for user in reply.ping]
        fields["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, roles=False, users=users
        )
    return _carry(call, reply, fields)


def edit(call: Callable[..., Awaitable[T]], reply: Reply) -> Awaitable[T]:
    """Through any discord.py call that edits a message."""
    fields = {
        "view": None,
        "embed": reply.embed,
        "attachments": _files(reply),
        "allowed_mentions": discord.AllowedMentions.none(),
    }
    return _carry(call, reply, fields)


def _carry(call: Callable[..., Awaitable[T]], reply: Reply, fields: dict[str, Any]) -> Awaitable[T]:
    if reply.box:
        files = [upload.name for upload in reply.uploads]
        fields["view"] = BoxView(reply.text, files, reply.box, reply.items, reply.language)
        return call(content=None, **fields)
    fields["content"] = shorten(reply.text, MESSAGE_LIMIT) or None
    if reply.items:
        fields["view"] = ItemsView(reply.items, reply.language)
    return call(**fields)


async def persistently(request: Callable[[], Awaitable[T]]) -> T:
    """Try again at once after a broken connection, which discord.py does not do on Linux."""
    for _ in range(_TRIES - 1):
        with suppress(*_BROKEN):
            return await request()
    return await request()


def describe(error: BaseException) -> str:
    """For the log, which must hold no text of a player's and no token."""
    if isinstance(error, discord.HTTPException):
        return f"{error.status} {error.code}"
    return type(error).__name__


def permissions_in(channel: object) -> discord.Permissions:
    """The bot's own. Where the cache cannot tell, Discord is left to refuse."""
    if isinstance(channel, discord.abc.GuildChannel) or (
        isinstance(channel, discord.Thread) and channel.parent
    ):
        # discord.py's types leave out that it is None until the server has been loaded.
        me: discord.Member | None = channel.guild.me
        if me:
            return channel.permissions_for(me)
    return discord.Permissions.all()


def may_send(channel: object, allowed: discord.Permissions) -> bool:
    """Asking first spares refused requests, too many of which get the host's address banned."""
    if isinstance(channel, discord.DMChannel):
        return True
    in_thread = isinstance(channel, discord.Thread)
    return allowed.send_messages_in_threads if in_thread else allowed.send_messages
