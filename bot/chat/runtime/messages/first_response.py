"""An interaction's first response, for the many replies whose message nothing reads.

discord.py always has Discord send the new message back, and then parses it. That is a fifth of
the CPU time of a `/roll`, and no option turns it off. This is the same request without
`with_response`, built and sent by discord.py's own helpers, so rate limits and retries are still
its work. They are undocumented, which is why its minor version is pinned.
"""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"


async def send_message(
    interaction: discord.Interaction[Any], *, ephemeral: bool, **fields: Any
) -> None:
    if ephemeral:
        fields["flags"] = discord.MessageFlags(ephemeral=True)
    await _request(interaction, discord.InteractionResponseType.channel_message, fields)


async def edit_message(interaction: discord.Interaction[Any], **fields: Any) -> None:
    await _request(interaction, discord.InteractionResponseType.message_update, fields)


async def _request(
    interaction: discord.Interaction[Any],
    kind: discord.InteractionResponseType,
    fields: dict[str, Any],
) -> None:
    body = interaction_message_response_params(
        type=kind.value, previous_allowed_mentions=interaction.client.allowed_mentions, **fields
    )
    await async_context.get().request(
        Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload=body.payload,
        multipart=body.multipart,
        files=body.files,
    )
