"""Telling Discord about the commands, only when they differ from what it holds."""

import logging
from typing import Any

from discord import Locale, app_commands
from discord.http import Route

from bot.render.locales.languages import TRANSLATED, code_for, translations

log = logging.getLogger(__name__)
_COMPARED = (
    *("name", "description", "type", "required", "autocomplete", "choices", "value", "options"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types"),
    *("name_localizations", "description_localizations"),
)


def _essentials(part: Any) -> Any:
    """Discord leaves out what is empty or false, and adds fields of its own."""
    if isinstance(part, list):
        return [_essentials(each) for each in part]
    if isinstance(part, dict):
        kept = {key: part[key] for key in _COMPARED if _is_set(part.get(key))}
        return {key: _essentials(it) if isinstance(it, list) else it for key, it in kept.items()}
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


def _localised(part: dict[str, Any], locales: list[str]) -> dict[str, Any]:
    """A command or option with its description in each language. Names stay as they are typed.

    An entry of the Apps menu is never typed and has no description, so its name is translated.
    """
    key = "description" if part.get("description") else "name"
    texts = {locale: translations(locale).gettext(part[key]) for locale in locales}
    part = part | {f"{key}_localizations": {at: it for at, it in texts.items() if it != part[key]}}
    if options := part.get("options"):
        part["options"] = [_localised(option, locales) for option in options]
    return part


def payloads(tree: app_commands.CommandTree[Any]) -> list[Any]:
    """discord.py's own translator would await each text in each of Discord's thirty locales."""
    locales = [each.value for each in Locale if code_for(each.value) in TRANSLATED]
    return [_localised(command.to_dict(tree), locales) for command in tree.get_commands()]


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> None:
    http, application = tree.client.http, tree.client.application_id
    # `fetch_commands` leaves translations out, and drops the value 0 from `contexts`.
    route = Route("GET", "/applications/{application_id}/commands", application_id=application)
    held = await http.request(route, params={"with_localizations": "true"})
    if _summary(held) != _summary(wanted := payloads(tree)):
        await http.bulk_upsert_global_commands(application, wanted)
        log.info("Synced %d commands", len(wanted))
