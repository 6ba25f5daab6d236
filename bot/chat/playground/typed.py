"""Reads a command that was typed in full, as Discord's own box would: `/roll 2d6 to:gm`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.core.refusal import Refusal

Json = Mapping[str, Any]
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def read_command(
    typed: str, commands: Sequence[Json], members: Mapping[str, int]
) -> tuple[Json, dict[str, Any]]:
    """Which of simcord's commands is meant, and its options as the page would send them."""
    words = typed.removeprefix("/").lower().split()
    command = next((it for it in commands if it["path"] == words[: len(it["path"])]), None)
    if command is None:
        if family := [it["invocation"] for it in commands if it["path"][:1] == words[:1]]:
            raise Refusal("Which one? {commands:code}", commands=", ".join(family))
        raise Refusal("There is no command {typed:code40}. Type `/` to see them.", typed=typed)
    options = {each["name"]: each for each in command["options"]}
    depth = len(command["path"])
    rest = "".join(typed.removeprefix("/").split(maxsplit=depth)[depth:])
    names = "|".join(map(re.escape, options)) or "(?!)"
    bare, *parts = re.split(rf"(?:^|\s)({names}):", rest)
    given = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    if bare.strip():
        first = next((name for name in options if name not in given), None)
        if first is None:
            raise Refusal("That command has no place for {text:code40}.", text=bare.strip())
        given[first] = bare.strip()
    for name, option in options.items():
        if option["required"] and not given.get(name):
            raise Refusal("That command needs {option:code}.", option=f"{name}:")
    return command, {it: _value(options[it], text, members) for it, text in given.items() if text}


def _value(option: Json, text: str, members: Mapping[str, int]) -> Any:
    if option["type"] == "boolean":
        return _FLAGS.get(text.lower(), text)
    if option["type"] in ("user", "mentionable"):
        return str(members.get(text.removeprefix("@").lower(), text))
    choices = {str(it[key]).lower(): it["value"] for it in option["choices"] for key in it}
    if choices and text.lower() not in choices:
        raise Refusal(
            "{option:code} is one of {choices:code}.",
            option=option["name"],
            choices=", ".join(str(each["value"]) for each in option["choices"]),
        )
    return str(choices.get(text.lower(), text))
