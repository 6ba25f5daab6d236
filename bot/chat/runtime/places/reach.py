"""What the bot can do in the place that an interaction came from, and how to say what it cannot."""

from typing import Any, TypeAlias

import discord

from bot.chat.runtime.messages.replies import is_public
from bot.chat.runtime.registry import listener
from bot.core.message import Message, msg
from bot.core.refusal import Refusal

AnyInteraction: TypeAlias = discord.Interaction[Any]

_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
_IN_GROUP_DM = msg(
    "In a DM between people, each person has their own characters and fights, and buttons work "
    "only for whoever ran the command. I cannot see `[[2d6]]` in messages here. To play together, "
    "use a server."
)
_OUTSIDE_THREAD = msg(
    "I am not in this private thread, so I cannot see `[[2d6]]` in messages, and a fight's "
    "tracker needs its Refresh button. Mention me here to bring me in."
)
_UNSEEN_CHANNEL = msg(
    "I lack View Channel here, so I cannot see `[[2d6]]` in messages, and a fight's tracker needs "
    "its Refresh button. Someone who manages this channel can give me that permission."
)
_NO_MESSAGE_CONTENT = msg(
    "My host has Message Content switched off, so I see `[[2d6]]` only in DMs and in messages "
    "that mention me."
)


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=_PERMISSIONS)


def is_member(interaction: AnyInteraction) -> bool:
    """Whether the bot itself is in this server or DM, and not only its commands."""
    if interaction.guild_id is None:
        return interaction.context.dm_channel
    return interaction.client.get_guild(interaction.guild_id) is not None


def _is_outside_thread(interaction: AnyInteraction) -> bool:
    """Whether this is a private thread that the bot is not in.

    The interaction's permissions are those of the thread's parent, so they cannot tell. The
    cache can, since Discord sends a bot only the threads that it can see.
    """
    thread = interaction.channel
    return (
        isinstance(thread, discord.Thread)
        and thread.is_private()
        and not interaction.app_permissions.manage_threads
        and thread.guild.get_thread(thread.id) is None
    )


def sees_channel(interaction: AnyInteraction) -> bool:
    """Whether the bot can read and edit messages here without an interaction's token."""
    may_view = interaction.guild_id is None or interaction.app_permissions.view_channel
    return may_view and is_member(interaction) and not _is_outside_thread(interaction)


def is_group_dm(interaction: AnyInteraction) -> bool:
    """Whether this is a DM between people, of two or more, rather than one with the bot."""
    return interaction.guild_id is None and interaction.context.private_channel


def is_all_private(interaction: AnyInteraction) -> bool:
    """Whether Discord makes every reply private: a user install, without Use External Apps."""
    return (
        interaction.guild_id is not None
        and interaction.is_user_integration()
        and not (interaction.is_guild_integration() or is_member(interaction))
        and not interaction.permissions.use_external_apps
    )


def has_audience(interaction: AnyInteraction, *, private: bool) -> bool:
    """Whether the clicked message is seen by the same people as a new reply would be."""
    return is_public(interaction) != (private or is_all_private(interaction))


def limitation(interaction: AnyInteraction) -> Message | None:
    """What does not work in this place, and the remedy. None where everything does."""
    if sees_channel(interaction):
        return None
    if interaction.guild_id is None:
        return _IN_GROUP_DM
    if is_member(interaction):
        return _OUTSIDE_THREAD if _is_outside_thread(interaction) else _UNSEEN_CHANNEL
    link = invite_link(interaction.application_id)
    if is_all_private(interaction):
        return msg(
            "Only you can see my replies here, because you lack this server's Use External Apps "
            "permission. I cannot see `[[2d6]]` in messages either. Someone with Manage Server can "
            "[add me to this server](<{link:raw}>), which mends both.",
            link=link,
        )
    return msg(
        "Only my commands are installed here, so I cannot see `[[2d6]]` in messages, and a fight's "
        "tracker needs its Refresh button. Someone with Manage Server can "
        "[add me to this server](<{link:raw}>).",
        link=link,
    )


def inline_limitation(interaction: AnyInteraction) -> Message | None:
    """Why rolls in chat messages go unseen here. None where they are seen."""
    is_blind = interaction.guild_id and not interaction.client.intents.message_content
    return limitation(interaction) or (_NO_MESSAGE_CONTENT if is_blind else None)


def require_company(interaction: AnyInteraction) -> None:
    """Refuse to put a question to other people where they could not answer it."""
    if is_group_dm(interaction) or is_all_private(interaction):
        raise Refusal("Nobody else could answer that here.").plus(limitation(interaction))


def require_own_message(interaction: AnyInteraction) -> None:
    """Refuse a click on someone else's message in a group DM.

    Outside a server each user has their own data, where the control's ids mean something else.
    """
    origin = interaction.message and interaction.message.interaction_metadata
    if is_group_dm(interaction) and origin and origin.user.id != interaction.user.id:
        raise Refusal("Only {user:user} can use that.", user=origin.user.id).plus(_IN_GROUP_DM)


@listener
async def on_thread_remove(client: discord.Client, thread: discord.Thread) -> None:
    """Forget a private thread that the bot was removed from, which discord.py keeps cached."""
    if thread.is_private():
        thread.guild._remove_thread(thread)
