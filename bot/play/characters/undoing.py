"""Undo and redo. A procedure's cost is only ever withdrawn with all that came of it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.play.admin import setting_edits
from bot.play.characters import exchanges, ledger, rights
from bot.play.characters.ledger import Changed, Done
from bot.play.context import Context, Transaction
from bot.play.games import moving
from bot.play.procedures import stored
from bot.play.rolls.effort import Together
from bot.rules import replay
from bot.rules.orders import Exchange
from bot.sheets.changing.changes import ABOUT
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import claims, fights, journal, sheets
from bot.store.journal import Deed, SettingEdit

_LIGHT_REPLAY = 10
_OWNER = (ABOUT, "owner")
_AFTER_THEIRS = msg(
    "That cost goes together with what came of it, which changed a character that is not yours. "
    "Ask its owner to undo their part first, or ask the GM."
)
_NOT_ALONE = msg("That goes together with a change to a character that is not yours. Ask the GM.")
_SOURCE_WITHDRAWN = msg("The action that this came of has been withdrawn. Redo that first.")


class Switched(Frozen, frozen=True):
    done: Done
    """Without the sheets that the user may not see."""
    redone: bool = False
    setting: SettingEdit | None = None
    """From what it was to what it now is."""
    withdrew: bool = False
    """It was a procedure's cost, so whatever of that still waited is withdrawn or back too."""
    taken_back: bool = False
    """The user took back a character that another had given away. Later changes to it stay."""


class Undoable(Frozen, frozen=True):
    deed: Deed
    sheets: dict[int, Sheet]
    """Headings of those that the user may see."""


async def latest(context: Context) -> int:
    found = await journal.standing_ids(context.reader, context.caller.user, 1)
    if not found:
        raise Refusal("You have made no change here that could be undone.")
    return found[0]


async def undoable(context: Context, limit: int) -> list[Undoable]:
    """Characters that were taken from the user, then their own latest deeds."""
    user, found = context.caller.user, []
    taken = await claims.of(context.reader, user)
    for id in [*taken.values(), *await journal.standing_ids(context.reader, user, limit)][:limit]:
        if deed := await journal.briefly(context.reader, id):
            changed = await sheets.headings(context.reader, (each.sheet for each in deed.revisions))
            seen = {each.id: each for each in changed if context.may_see(each) or each.id in taken}
            found.append(Undoable(deed, seen))
    return found


async def reverse(context: Context, id: int) -> Switched:
    """Undo a deed. Given an undo, redo what it undid; given a redo, undo it again."""
    async with context.transaction() as inside:
        for sheet, taking in (await claims.of(inside.reader, context.caller.user)).items():
            if taking == id:
                return Switched(await ledger.restore(inside, sheet), taken_back=True)
        deed = await _get(inside, id)
        if deed.undoes is None:
            return await _switch(inside, deed, redo=False)
        return await _switch(inside, await _get(inside, deed.undoes), redo=not deed.redoes)


async def switch(context: Transaction, id: int, *, redo: bool) -> Switched:
    return await _switch(context, await _get(context, id), redo=redo)


async def _get(context: Context, id: int) -> Deed:
    deed = await journal.get(context.reader, id)
    if deed is None or deed.pruned:
        raise Refusal("That change is no longer in the journal.")
    if not (deed.revisions or deed.setting):
        raise Refusal("That change was to a macro, before I kept those. `/macro` changes it back.")
    return deed


def _require_switchable(deed: Deed, redo: bool) -> None:
    if deed.stands == redo:
        raise Refusal(
            "That has already been done again." if redo else "That has already been undone."
        )


def _record_of(context: Context, deed: Deed, redo: bool) -> Deed:
    return Deed(0, context.caller.user, 0, deed.title, (), deed.id, redo, play=deed.play)


async def _switch(context: Transaction, deed: Deed, *, redo: bool) -> Switched:
    if deed.setting:
        return await _switch_setting(context, deed, deed.setting, redo)
    if deed.revisions[0].carried:
        _require_switchable(deed, redo)
        return Switched(await moving.switch(context, deed, _record_of(context, deed, redo)), redo)
    by_giver = not redo and await _is_untouched_gift(context, deed)
    orders = await journal.orders_of(context.reader, deed.id)
    gift = {id: order for id, order in orders.items() if isinstance(order, Exchange)}
    befores = await _controlled(context, deed, by_giver or bool(gift))
    if gift:
        await exchanges.require_right(context, deed, gift, befores, redo=redo)
    _require_switchable(deed, redo)
    others = await _others_with(context, deed, redo)
    for other in others:
        try:
            befores |= await _controlled(context, other)
        except Refusal:
            raise Refusal(_NOT_ALONE if redo or other.is_cost else _AFTER_THEIRS) from None
    deeds = [deed, *others]
    if deed.play and any(each.is_cost for each in deeds):
        await _require_last_of_chain(context, deed.play, redo)
    changed = [await _replayed(context, each, deeds) for each in befores.values()]
    record = _record_of(context, next((each for each in deeds if each.is_cost), deed), redo)
    ids = [each.id for each in deeds]
    reclaimable = False if by_giver else None
    if not redo and _is_own_taking(context, deed):
        reclaimable = True  # Undoing a take-back is no gift.
    done = await ledger.save(
        context, record, [*befores.values()], changed, (), ids, reclaimable=reclaimable
    )
    seen = tuple(each for each in done.changed if context.may_see(each[0].sheet))
    return Switched(replace(done, changed=seen), redo, None, any(each.is_cost for each in deeds))


async def _controlled(context: Context, deed: Deed, allowed: bool = False) -> dict[int, Character]:
    """Load a deed's sheets, refusing a user who may not switch it.

    Whoever applied a procedure's change may undo it along with another sheet's part in it, such as
    the gain from a drain.
    """
    together = Together(msg("Change them back by hand, a few at a time."))
    found = {
        each.sheet: together.add(await ledger.controlled(context, each.sheet, True))
        for each in deed.revisions
    }
    lacking = [who for who in found.values() if not await rights.controls(context, who.sheet)]
    applied_it = deed.play and deed.user == context.caller.user and len(lacking) < len(found)
    if lacking and not (allowed or applied_it):
        await rights.require_control(context, lacking[0].sheet)
    return found


async def _others_with(context: Context, deed: Deed, redo: bool) -> list[Deed]:
    """The other deeds of its procedure that go, or come back, with this one."""
    rest = await journal.of_play(context.reader, deed.play) if deed.play else []
    rest = [each for each in rest if each.id != deed.id]
    if not redo:
        together = [each for each in rest if each.stands and deed.is_cost]
    else:
        together = [each for each in rest if each.undone == deed.undone]
        if any(each.is_cost and each.undone and each not in together for each in rest):
            raise Refusal(_SOURCE_WITHDRAWN)
    return [await _get(context, each.id) for each in together]


async def _require_last_of_chain(context: Context, id: int, redo: bool) -> None:
    """Follow-ups go and come back in order, or a later one would keep dice that nobody paid for."""
    play = await stored.find(context, id)
    if play is None:
        return
    linked = [play.follows] if redo else play.followed_by
    others = [each for other in linked if other and (each := await stored.find(context, other))]
    if redo and any(each.withdrawn for each in others):
        raise Refusal(_SOURCE_WITHDRAWN)
    if not redo and not all(each.withdrawn for each in others):
        raise Refusal(
            "A later roll rests on that one. Undo that first, or use `/track` to give the "
            "cost back."
        )


def _is_own_taking(context: Context, deed: Deed) -> bool:
    """Whether the user made a sheet their own by this deed."""
    user = context.caller.user
    return deed.user == user and any(
        edit.entry.address == _OWNER and edit.entry.data["owner"] == user
        for edit in deed.revisions[0].edits
    )


async def _is_untouched_gift(context: Context, deed: Deed) -> bool:
    """Whether the user gave a sheet away by this deed, and nothing was done to it since."""
    revision = deed.revisions[0]
    edited = [edit.entry.address for edit in revision.edits]
    if deed.user != context.caller.user or edited != [_OWNER]:
        return False
    return await journal.latest_id(context.reader, revision.sheet) == deed.id


async def _replayed(context: Context, who: Character, deeds: Sequence[Deed]) -> Changed:
    ids = [deed.id for deed in deeds if any(each.sheet == who.id for each in deed.revisions)]
    events = await journal.events(context.reader, who.id, min(ids))
    if events is None:
        raise Refusal(
            "That is over {most:,} changes ago, too far back to undo.", most=journal.MOST_SINCE
        )
    job = partial(replay.switched, who, events, ids, await fights.last_turn(context.reader, who.id))
    try:
        return await workload.off_loop(job, when=who.is_heavy or len(events) > _LIGHT_REPLAY)
    except replay.InTheWay as obstacle:
        refusal = await _obstructed(context, obstacle.deed, obstacle.why, obstacle.deed in ids)
    except Refusal as other:
        refusal = other
    if not context.may_see(who.sheet) and not deeds[0].play:
        # Loot does not say whom it came from, so neither may this.
        raise Refusal("That needs the GM.")
    raise rights.veiled(context, who.sheet, refusal)


async def _obstructed(context: Context, id: int, why: Message, is_own: bool) -> Refusal:
    if is_own:
        return Refusal("That cannot be done again as things now stand.").plus(why)
    later = await journal.briefly(context.reader, id)
    assert later
    return Refusal(
        "A later change is in the way: **{title:plain60}** (`#{id}`). {why} Undo that one first, "
        "with `/undo change:#{id}`.",
        title=later.title,
        id=id,
        why=why,
    )


async def _switch_setting(
    context: Transaction, deed: Deed, edit: SettingEdit, redo: bool
) -> Switched:
    setting_edits.require_right(context, edit)
    _require_switchable(deed, redo)
    why = msg("It changed the same thing.")
    if later := await journal.overwriting(context.reader, deed.id, edit):
        raise await _obstructed(context, later.id, why, is_own=False)
    step = edit if redo else replace(edit, before=edit.after, after=edit.before)
    if await setting_edits.current(context, edit) != step.before:
        raise Refusal("That has been changed again since. Set it by hand instead.")
    await setting_edits.write(context, step)
    record = replace(_record_of(context, deed, redo), setting=step)
    id = await context.writer.at_once(partial(journal.record, deed=record, switched=[deed.id]))
    return Switched(Done(id, deed.title, ()), redo, step)
