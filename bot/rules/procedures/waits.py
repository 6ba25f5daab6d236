"""Whom a procedure waits for, and for what."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import msgspec

from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.rules.procedures.ask import Ask
from bot.rules.procedures.lines import Prompt
from bot.sheets.changing.changes import Change, applier_of

Kind: TypeAlias = Literal["turn", "ask", "open", "asked", "defence", "answer", "apply"]
"""An ask is `open` to anyone who has not rolled, and `asked` once those it names all have."""


class Wait(Frozen, frozen=True):
    """It is for the user, or else the sheet's owner. With neither it is for the GM."""

    kind: Kind
    user: int = 0
    sheet: int = 0


def ask_in(step: Mapping[str, Any] | None) -> Ask | None:
    """A stored step, if it is an ask."""
    if step and step["step"] == Ask.__struct_config__.tag:
        return msgspec.convert(step, Ask, str_keys=True)
    return None


def for_answer(prompt: Prompt | None, step: Mapping[str, Any] | None, starter: int) -> list[Wait]:
    if prompt is None:
        return []
    if ask := ask_in(step):
        waits = [Wait("ask", each.user, each.sheet) for each in ask.waiting]
        waits = waits or [Wait("asked", starter)] * bool(ask.done)
        return waits + [Wait("open")] * ask.open
    kind: Kind = "defence" if prompt.is_defence else "answer"
    if prompt.gm_only:
        return [Wait(kind)]
    if prompt.anyone:
        return []
    if stored := [Wait(kind, sheet=id) for id in prompt.owners_of if id > 0]:
        return stored
    # Beside others, the starter is named only so that they can call it off.
    others = [user for user in prompt.users if user != starter]
    return [Wait(kind, user) for user in others or [starter]]


def names_asked(prompt: Prompt | None, step: Mapping[str, Any] | None) -> dict[int, Text]:
    """By user, what an ask's message calls those that it waits for."""
    if not (prompt and (ask := ask_in(step))):
        return {}
    shown = {option.key: option.label for menu in prompt.menus for option in menu.options}
    return {each.user: shown.get(each.key, each.name) for each in ask.waiting}


def for_apply(proposed: Iterable[Change]) -> list[Wait]:
    return [Wait("apply", sheet=id) for id in dict.fromkeys(map(applier_of, proposed))]
