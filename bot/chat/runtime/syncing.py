"""Telling Discord about the commands, only when they differ from what it holds."""

import logging
from typing import Any

from discord import app_commands

log = logging.getLogger(__name__)
_COMPARED = (
    *("name", "description", "type", "required", "autocomplete", "choices", "value", "options"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types"),
)


def _essentials(part: Any) -> Any:
    """Discord leaves out what is empty or false, and adds fields of its own."""
    if isinstance(part, list):
        return [_essentials(each) for each in part]
    if isinstance(part, dict):
        return {key: _essentials(part[key]) for key in _COMPARED if _is_set(part.get(key))}
    return part


def _is_set(value: Any) -> bool:
    return bool(value) or (value == 0 and value is not False)


def _summary(commands: list[Any]) -> dict[tuple[int, str], Any]:
    return {
        (command.get("type", 1), command["name"]): (
            _essentials(command),
            sorted(command.get("contexts") or ()),
            sorted(command.get("integration_types") or ()),
        )
        for command in commands
    }


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> None:
    client = tree.client
    # `fetch_commands` misreads `contexts` and `integration_types`: it drops their value 0.
    held = await client.http.get_global_commands(client.application_id)
    if _summary(held) != _summary([command.to_dict(tree) for command in tree.get_commands()]):
        log.info("Synced %d commands", len(await tree.sync()))
