"""What a reply holds, and the ways of sending it."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import discord
from msgspec import Struct

from bot.chat.controls import Item, LentView, custom_id
from bot.markup import shorten
from bot.refusal import Refusal
from bot.text.rolls import MESSAGE_LIMIT

log = logging.getLogger(__name__)
T = TypeVar("T")
APOLOGY = "Sorry, something went wrong on my side. It has been logged for whoever hosts me."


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


class Field(Struct, frozen=True):
    key: str
    label: str
    longest: int
    placeholder: str | None = None
    text: str = ""
    required: bool = False


async def ask(
    interaction: discord.Interaction[Any],
    title: str,
    fields: Sequence[Field],
    control: str,
    *arguments: object,
) -> None:
    """Answer with a modal."""
    modal = discord.ui.Modal(title=shorten(title, 45), custom_id=custom_id(control, *arguments))
    for field in fields:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=field.key,
            style=discord.TextStyle.long if field.longest > 1_000 else discord.TextStyle.short,
            max_length=field.longest,
            placeholder=field.placeholder,
            default=field.text or None,
            required=field.required,
        )
        modal.add_item(discord.ui.Label(text=field.label, component=box))
    # It too is routed by custom id; a dismissed one would otherwise stay in memory.
    modal.stop()
    await interaction.response.send_modal(modal)


def filled_in(interaction: discord.Interaction[Any]) -> dict[str, str]:
    """What was typed into a modal, by each field's custom id."""
    data: Any = interaction.data
    fields = [row.get("component") or row["components"][0] for row in data["components"]]
    return {field["custom_id"]: field.get("value") or "" for field in fields}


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


async def edit(call: Callable[..., Awaitable[object]], reply: Reply) -> None:
    """Through any discord.py call that edits a message."""
    fields = {
        "view": None,
        "embed": reply.embed,
        "attachments": _files(reply),
        "allowed_mentions": discord.AllowedMentions.none(),
    }
    await _carry(call, reply, fields)


async def _carry(call: Callable[..., Awaitable[T]], reply: Reply, fields: dict[str, Any]) -> T:
    fields["content"] = shorten(reply.text, MESSAGE_LIMIT) or None
    lent = LentView(reply.items) if reply.items else None
    if lent:
        fields["view"] = lent.view
    # Under load, all waiting replies are then worded before any is sent. Each kind of work
    # finds the processor's caches warm, which saves about a twentieth of a `/roll`.
    await asyncio.sleep(0)
    sent = await call(**fields)
    if lent:
        lent.give_back()
    return sent


async def defer(interaction: discord.Interaction[Any], *, private: bool) -> None:
    """Before work that may outlast Discord's three seconds."""
    await interaction.response.defer(ephemeral=private, thinking=True)
    interaction.extras["thinking in public"] = not private


async def respond(interaction: discord.Interaction[Any], reply: Reply) -> None:
    if not interaction.response.is_done():
        await send(interaction.response.send_message, reply, ephemeral=reply.private)
        return
    # The first follow-up takes the place of "thinking", and its privacy with it.
    if interaction.extras.pop("thinking in public", False) and reply.private:
        await interaction.edit_original_response(content="…")
        await interaction.delete_original_response()
    await send(interaction.followup.send, reply, ephemeral=reply.private)


async def update(interaction: discord.Interaction[Any], reply: Reply) -> None:
    """Rewrite the message whose control was used."""
    if interaction.response.is_done():
        await edit(interaction.edit_original_response, reply)
    else:
        await edit(interaction.response.edit_message, reply)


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
    in_thread = isinstance(channel, discord.Thread)
    return allowed.send_messages_in_threads if in_thread else allowed.send_messages


async def announce(interaction: discord.Interaction[Any], reply: Reply) -> discord.Message:
    """After a private answer, post a message that does not show the command's options."""
    channel = interaction.channel
    allowed = interaction.app_permissions
    fits = (allowed.attach_files or not reply.uploads) and (allowed.embed_links or not reply.embed)
    is_member = interaction.client.get_guild(interaction.guild_id or 0) is not None
    if (
        is_member
        and fits
        and may_send(channel, allowed)
        and isinstance(channel, discord.abc.Messageable)
    ):
        # Permissions may have just changed; a follow-up needs none.
        with suppress(discord.Forbidden, discord.NotFound):
            return await send(channel.send, reply)
    message: discord.Message = await send(interaction.followup.send, reply, wait=True)
    return message


async def apologise(interaction: discord.Interaction[Any], error: BaseException) -> None:
    """The one place where an error becomes a reply."""
    if isinstance(error, discord.HTTPException):
        log.warning("Discord refused a reply: %s %s", error.status, error.code)
        if error.status in (401, 404, 429):
            return
    elif not isinstance(error, Refusal):
        log.error("An interaction failed", exc_info=error)
    text = str(error) if isinstance(error, Refusal) else APOLOGY
    try:
        await respond(interaction, Reply(text, private=True))
    except discord.HTTPException as second:
        log.warning("Discord refused an apology: %s %s", second.status, second.code)


async def guarded(interaction: discord.Interaction[Any], work: Awaitable[None]) -> None:
    try:
        await work
    except Exception as error:
        await apologise(interaction, error)
