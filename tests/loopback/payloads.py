"""Discord's JSON, with the fields that discord.py reads."""

import itertools
import time

import discord

APPLICATION = 900_000_000_000_000_001
MEMBER = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
).value
EXTERNAL_APPS = discord.Permissions.use_external_apps.flag
EPHEMERAL, LAID_OUT = 64, 1 << 15
_TIME = "2026-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake(seconds_ahead=0):
    milliseconds = int((time.time() + seconds_ahead) * 1000) - discord.utils.DISCORD_EPOCH
    return milliseconds << 22 | next(_serial) % 2**22


def guild_id(number):
    return 800_000_000_000_000_000 + (number << 22)


def channel_id(guild):
    """Each guild has one channel."""
    return guild + 1


def user_id(number):
    return 700_000_000_000_000_000 + number


def user(id):
    return {
        "id": str(id),
        "username": f"user{id % 100_000}",
        "discriminator": "0",
        "avatar": None,
        "bot": id == APPLICATION,
    }


def member(id, permissions=MEMBER):
    return {
        "user": user(id),
        "roles": [],
        "joined_at": _TIME,
        "flags": 0,
        "permissions": str(permissions),
    }


def application(message_content, user_install, scopes):
    in_servers = {"0": {"oauth2_install_params": {"scopes": scopes, "permissions": "0"}}}
    return {
        "id": str(APPLICATION),
        "name": "Astragal",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(user_id(0)),
        "verify_key": "",
        "flags": discord.ApplicationFlags(gateway_message_content_limited=message_content).value,
        "integration_types_config": in_servers | ({"1": {}} if user_install else {}),
    }


def channel(guild):
    return {
        "id": str(channel_id(guild)),
        "guild_id": str(guild),
        "type": 0,
        "name": "table",
        "position": 0,
        "permission_overwrites": [],
        "permissions": str(MEMBER),
    }


def private_thread(guild):
    """Each guild's channel has one."""
    return channel(guild) | {
        "id": str(channel_id(guild) + 1),
        "type": 12,
        "parent_id": str(channel_id(guild)),
        "owner_id": str(user_id(0)),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": _TIME,
        },
    }


def group_dm():
    return {"id": "600000000000000000", "type": 3, "name": "Friends", "owner_id": str(user_id(0))}


def everyone(guild, permissions=MEMBER):
    return {"id": str(guild), "name": "@everyone", "permissions": str(permissions), "position": 0}


def guild(id):
    return {
        "id": str(id),
        "name": "A server",
        "unavailable": False,
        "owner_id": str(user_id(0)),
        "member_count": 10,
        "roles": [everyone(id)],
        "channels": [channel(id)],
        "members": [member(APPLICATION)],
    }


def message(channel, author, body):
    return {
        "id": str(snowflake()),
        "channel_id": str(channel),
        "author": user(author),
        "type": 0,
        "timestamp": _TIME,
        "edited_timestamp": None,
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
    }


def walk(components):
    """Each component, followed by those inside it."""
    for each in components or ():
        yield each
        yield from walk(each.get("components"))
        yield from walk([each[key] for key in ("accessory", "component") if key in each])


def words(message):
    """All the text of a message, however it is laid out, with plain spaces."""
    parts = [message, *walk(message.get("components"))]
    texts = [each.get("content") for each in parts]
    texts += [each.get("description") for each in message.get("embeds", ())]
    return "\n".join(filter(None, texts)).replace("\u00a0", " ")


def chat(guild, author, content):
    said = message(channel_id(guild), author, {"content": content})
    return said | {"guild_id": str(guild), "member": member(author)}


def identity(seconds_ahead=0):
    """An interaction's id, which holds the time when it was made, and its token."""
    id = str(snowflake(seconds_ahead))
    return {"id": id, "token": f"interaction-token-{id}"}


def interaction_metadata(event):
    """What a message says of the interaction that it answers."""
    shared = {key: event[key] for key in ("id", "type", "authorizing_integration_owners")}
    return shared | {"user": event.get("member", event)["user"]}


def interaction(guild, author, kind, data):
    """Everyone has Manage Server, which grants `/setup` and nothing more."""
    return identity() | {
        "application_id": str(APPLICATION),
        "type": kind,
        "version": 1,
        "guild_id": str(guild),
        "channel": channel(guild),
        "member": member(author, MEMBER | EXTERNAL_APPS | discord.Permissions.manage_guild.flag),
        "authorizing_integration_owners": {"0": str(guild)},
        "app_permissions": str(MEMBER),
        "attachment_size_limit": 10 * 2**20,
        "context": 0,
        "data": data,
    }
