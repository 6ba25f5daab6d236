"""Progress clocks: finding, making and turning them."""

import re

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import msg
from bot.core.names import begins_a_word, name_key, near_misses, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.play.admin import setting_edits
from bot.play.campaign import clock_edits
from bot.play.characters import ledger
from bot.play.characters.finding import split_number
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.store.campaign import clocks
from bot.store.campaign.clocks import Progress, ProgressClock
from bot.store.journal import SettingEdit

MAX_NAME, MAX_SIZE, USUAL_SIZE = 60, 40, 6
REMOVE = "remove"
_CHANGE = re.compile(r"([-+=]?) *([0-9]{1,6})")
_TITLE = msg("Clock")


class Turned(Frozen, frozen=True):
    done: Done
    id: int
    before: Progress | None
    after: Progress | None


async def visible(context: Context) -> list[ProgressClock]:
    found = await clocks.of(context.reader, context.homes)
    return [each for each in found if clock_edits.may_see(context, each)]


async def load(context: Context, id: int) -> ProgressClock:
    clock = await clocks.get(context.reader, id)
    if clock is None or not clock_edits.may_see(context, clock):
        raise Refusal("That clock is gone, or is not yours to see.")
    return clock


async def find(context: Context, typed: str, *, exactly: bool) -> ProgressClock | None:
    """By its name or `#id`, or unless `exactly` by a part of its name."""
    (name, id), known = split_number(typed), await visible(context)
    found = [each for each in known if strict_key(each.progress.name) == strict_key(typed)]
    if id and not found:
        found = [
            each
            for each in known
            if each.id == id and name_key(name) in ("", name_key(each.progress.name))
        ]
    if not (found or exactly) and name_key(typed):
        found = [each for each in known if begins_a_word(name_key(typed), each.progress.name)]
    if len(found) > 1:
        names = [f"{each.progress.name} #{each.id}" for each in found[:6]]
        raise Refusal("{typed:code} could be {names:code or}.", typed=typed, names=names)
    if not (found or exactly):
        known_as = {name_key(each.progress.name): each.progress.name for each in known}
        hint = suggestion(known_as[key] for key in near_misses(name_key(typed), known_as))
        raise Refusal("There is no clock called {typed:code}.", typed=typed).plus(
            hint or msg("Give a `size` to begin it.")
        )
    return found[0] if found else None


def _turned(
    progress: Progress, size: int | None, change: str, hidden: bool | None
) -> Progress | None:
    """None if it is removed."""
    plain, size = make_plain(change).lower(), size or progress.size
    filled = min(progress.filled, size)
    if plain in (REMOVE, "delete"):
        return None
    if number := _CHANGE.fullmatch(plain):
        filled = int(number[2]) if number[1] == "=" else filled + int(number[1] + number[2])
    elif plain:
        raise Refusal(
            "I can't read {typed:code} as a change. `+1` fills a segment, `-1` clears one, `=3` "
            "sets it and `remove` ends the clock.",
            typed=change,
        )
    hidden = progress.hidden if hidden is None else hidden
    return replace(progress, size=size, filled=max(0, min(filled, size)), hidden=hidden)


async def turn(
    context: Context, id: int, change: str, size: int | None = None, hidden: bool | None = None
) -> Turned:
    async with context.transaction() as inside:
        clock = await load(inside, id)
        after = _turned(clock.progress, size, change, hidden)
        edit = SettingEdit("clock", clock.home, str(id), None, clocks.packed(after))
        if after == clock.progress:
            setting_edits.require_right(inside, edit)
            return Turned(Done(0, _TITLE, ()), id, after, after)
        return Turned(await setting_edits.make(inside, _TITLE, edit), id, clock.progress, after)


async def set_up(
    context: Context, typed: str, size: int | None, change: str, hidden: bool | None
) -> Turned:
    """Change the clock of that name. With a `size` or `hidden`, a new name begins one."""
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise Refusal("A clock has 1 to {most} segments.", most=MAX_SIZE)
    async with context.transaction() as inside:
        if clock := await find(inside, typed, exactly=bool(size or hidden is not None)):
            return await turn(inside, clock.id, change, size, hidden)
        blank = Progress(tidy_name(typed), USUAL_SIZE)
        return await _begin(inside, _turned(blank, size, change, hidden))


async def _begin(context: Transaction, progress: Progress | None) -> Turned:
    data = clocks.packed(progress)
    if not (progress and data and 0 < len(progress.name) <= MAX_NAME):
        raise Refusal("Give a new clock a name of up to {most} characters.", most=MAX_NAME)
    clock_edits.require_right(context, context.campaign, hidden=progress.hidden)
    id = await clock_edits.store(context, None, context.campaign, data)
    edit = SettingEdit("clock", context.campaign, str(id), None, data)
    return Turned(await ledger.record_setting(context, _TITLE, edit), id, None, progress)


async def shown_in(context: Context, id: int, message: int) -> None:
    """From now on this message keeps up with the clock. With 0, none does."""
    async with context.transaction() as inside:
        await clocks.shown_in(inside.writer, id, context.caller.channel, message)
