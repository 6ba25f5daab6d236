"""A clock's edits. Their key is its id, and their value what it shows."""

from bot.core.refusal import Refusal
from bot.play.context import Context, Transaction
from bot.store.campaign import clocks
from bot.store.campaign.clocks import ProgressClock
from bot.store.journal import SettingEdit

MAX_CLOCKS = 100


def may_see(context: Context, clock: ProgressClock) -> bool:
    return not clock.progress.hidden or context.is_gm_of(clock.home)


def require_right(context: Context, home: int, *, hidden: bool = False) -> None:
    """Clocks are the GM's. Where there is none, anyone in the campaign may keep open ones."""
    if context.is_gm_of(home):
        return
    if context.settings.gms_of(home) or home not in context.homes:
        raise Refusal("Only the campaign's GM can change its clocks.")
    if hidden:
        raise Refusal("A hidden clock needs a GM. Name one with `/setup gm`.")


def has_secret(edit: SettingEdit) -> bool:
    return any(clocks.unpacked(data).hidden for data in (edit.before, edit.after) if data)


async def current(context: Context, edit: SettingEdit) -> str | None:
    clock = await clocks.get(context.reader, int(edit.key))
    return clocks.packed(clock.progress if clock else None)


async def store(context: Transaction, id: int | None, home: int, data: str) -> int:
    """Store a clock, or with None a new one, within the limit. Returns its id."""
    id = await clocks.put(context.writer, id, home, data)
    if sum(may_see(context, each) for each in await clocks.of(context.reader, [home])) > MAX_CLOCKS:
        raise Refusal("A campaign can have {most} clocks. Remove some first.", most=MAX_CLOCKS)
    return id


async def write(context: Transaction, edit: SettingEdit) -> None:
    if edit.after:
        await store(context, int(edit.key), edit.place, edit.after)
    else:
        await clocks.remove(context.writer, int(edit.key))
