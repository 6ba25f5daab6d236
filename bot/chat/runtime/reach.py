"""What the bot can do in the place that an interaction came from, and how to say what it cannot."""

from typing import Any, TypeAlias

import discord

from bot.chat.runtime.registry import listener
from bot.chat.runtime.replies import is_public
from bot.core.refusal import Refusal
from bot.render.text import setup

AnyInteraction: TypeAlias = discord.Interaction[Any]

_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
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


def limitation(interaction: AnyInteraction) -> str:
    """What does not work in this place, and the remedy. Empty where everything does."""
    if sees_channel(interaction):
        return ""
    if interaction.guild_id is None:
        return setup.IN_GROUP_DM
    if is_member(interaction):
        return setup.OUTSIDE_THREAD if _is_outside_thread(interaction) else setup.UNSEEN_CHANNEL
    text = setup.ALL_PRIVATE if is_all_private(interaction) else setup.NOT_A_MEMBER
    return text.format(link=invite_link(interaction.application_id))


def inline_limitation(interaction: AnyInteraction) -> str:
    """Why rolls in chat messages go unseen here. Empty where they are seen."""
    is_blind = interaction.guild_id and not interaction.client.intents.message_content
    return limitation(interaction) or (setup.NO_MESSAGE_CONTENT if is_blind else "")


def require_company(interaction: AnyInteraction) -> None:
    """Refuse to put a question to other people where they could not answer it."""
    if is_group_dm(interaction) or is_all_private(interaction):
        raise Refusal(f"Nobody else could answer that here.\n{limitation(interaction)}")


def require_own_message(interaction: AnyInteraction) -> None:
    """Refuse a click on someone else's message in a group DM.

    Outside a server each user has their own data, where the control's ids mean something else.
    """
    origin = interaction.message and interaction.message.interaction_metadata
    if is_group_dm(interaction) and origin and origin.user.id != interaction.user.id:
        raise Refusal(f"Only <@{origin.user.id}> can use that.\n{setup.IN_GROUP_DM}")


@listener
async def on_thread_remove(client: discord.Client, thread: discord.Thread) -> None:
    """Forget a private thread that the bot was removed from, which discord.py keeps cached."""
    if thread.is_private():
        thread.guild._remove_thread(thread)
