"""Menus of any length, shown a window at a time."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from bot.chat.runtime.controls import page_of
from bot.core.message import msg
from bot.rules.procedures.lines import MOST_OPTIONS, Option

MORE, TYPE = "…more", "…type"
_A_WINDOW = MOST_OPTIONS - 2


def windowed(
    options: Sequence[Option], window: int, picked: Collection[str] = (), *, can_type: bool = False
) -> list[Option]:
    """One window of the options, with lines that lead to the next and to typing instead."""
    fits = len(options) + can_type <= MOST_OPTIONS
    size = MOST_OPTIONS if fits else _A_WINDOW
    shown, window, windows = page_of(options, window % max(1, -(-len(options) // size)), size)
    shown = [replace(each, chosen=each.key in picked) for each in shown]
    if windows > 1:
        shown.append(Option(MORE, msg("More… ({page} of {pages})", page=window + 1, pages=windows)))
    return [*shown, Option(TYPE, msg("Type it…"))] if can_type else shown
