"""Who is pinged. Every ping for someone's move is decided here, from stored ids alone."""

from collections.abc import Sequence

from bot.core.frozen import Frozen
from bot.play.context import Context
from bot.rules.procedures import waits
from bot.rules.procedures.waits import Kind, Wait
from bot.sheets.sheet import Sheet
from bot.store import sheets
from bot.store.plays import Play
from bot.store.post import pings

PINGS = "pings"
"""The setting that is `off` where nobody is pinged."""


class Ping(Frozen, frozen=True):
    user: int
    kind: Kind


class Holder(Frozen, frozen=True):
    """Who can end a wait."""

    wait: Wait
    users: tuple[int, ...]
    sheet: Sheet | None
    is_callers: bool
    """It is the caller's own, or a GM's job that they can do."""


async def holders(context: Context, found: Sequence[Wait], parent: int) -> list[Holder]:
    """Leaves out what waits for nobody in particular, or for a character that is gone."""
    cast = await sheets.at_least_headings(context.reader, {w.sheet for w in found if w.sheet})
    held = []
    for wait in found:
        sheet = cast.get(wait.sheet)
        if wait.kind == "open" or (wait.sheet and (sheet is None or sheet.deleted)):
            continue
        if wait.user or sheet:
            users: tuple[int, ...] = (sheet.owner if sheet and not wait.user else wait.user,)
            is_gms = sheet is not None and sheet.npc and context.is_gm_of(sheet.home)
        else:
            users = tuple(gm.who for gm in context.settings.gms_of(parent) if not gm.is_role)
            is_gms = context.is_gm_of(parent)
        held.append(Holder(wait, users, sheet, is_gms or context.caller.user in users))
    return held


async def due(context: Context, new: Sequence[Wait], parent: int) -> tuple[Ping, ...]:
    """One ping for each user whom the caller has just left something to do."""
    if not new or context.alone or context.settings.of(parent).get(PINGS) == "off":
        return ()
    wanted: dict[int, Kind] = {}
    for holder in await holders(context, new, parent):
        for user in () if holder.is_callers else holder.users:
            wanted.setdefault(user, holder.wait.kind)
    reach = await pings.of(context.reader, wanted) if wanted else {}
    return tuple(Ping(user, kind) for user, kind in wanted.items() if not reach[user].muted)


async def after_step(context: Context, before: Play, after: Play) -> tuple[Ping, ...]:
    """The pings for a step that was just run. Nothing else that changes a play pings anyone."""
    earlier = before.waits
    # A prompt that several people answer is put again after each. Any other is a new one.
    is_same = after.prompt is not None and after.prompt.shared
    new = [w for w in after.waits if w not in earlier or not (is_same or w.kind == "apply")]
    if (ask := waits.ask_in(before.step)) and ask.waiting and not after.prompt:
        new.append(Wait("asked", after.starter))
    return await due(context, new, context.caller.parent)
