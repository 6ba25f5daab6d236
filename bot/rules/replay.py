"""Undo and redo for one sheet: what its later deeds would have given without one, or with it.

The sheet is wound back through the journal, and its deeds are carried out again twice over: as
they stand, and with the chosen ones switched. What differs at the end is the result.
"""

import time
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.rules.orders import Exchange, Order
from bot.sheets.changing.applying import apply, apply_edits, edited, entry_at
from bot.sheets.changing.changes import (
    ABOUT,
    Adjust,
    Append,
    Change,
    Edit,
    Put,
    Remove,
    Revision,
    address_of,
)
from bot.sheets.character import Character
from bot.sheets.goods.holdings import count_of
from bot.sheets.sheet import EFFECT, TRACK, Address, Entry

_MOST_SECONDS = 2
_DELETED = (ABOUT, "deleted")


class Event(Frozen, frozen=True):
    """One line of a sheet's journal."""

    id: int
    revision: Revision
    order: Order | None
    """With none, its edits are repeated exactly, and only onto what they were made on."""
    stands: bool
    is_undo: bool


class InTheWay(Exception):
    """A deed could not be carried out again. It holds that deed's id, and the reason."""

    def __init__(self, deed: int, why: Message) -> None:
        self.deed = deed
        self.why = why


def switched(
    now: Character, events: Sequence[Event], ids: Collection[int], last_turn: int = 0
) -> tuple[Character, Revision]:
    """Undo those of `ids` that stand, and redo the others.

    `events` is the journal, oldest first, from before anything that an undo in it has touched.
    `last_turn` is the sheet's latest deed when its fight last moved on.
    """
    if any(event.revision.carried for event in events):
        raise Refusal("{who}'s game has changed since then. Change it back by hand.", who=now)
    events = [_as_restoring(event) if event.revision.created else event for event in events]
    history = [edit for event in events for edit in event.revision.edits]
    actual = other = edited(now, reversed(history), backwards=True)
    # Without undos in between, the journal already says how things stood at each step.
    as_recorded = not any(event.is_undo for event in events)
    renumbered: set[Address] = set()
    deadline = time.thread_time() + _MOST_SECONDS
    for event in (each for each in events if not each.is_undo):
        if time.thread_time() > deadline:
            raise Refusal("That is too far back for me to undo on so large a sheet.")
        before, did = actual, event.revision
        if event.stands:
            actual, did = _as_it_stands(actual, event, as_recorded)
        if event.stands == (event.id in ids):
            continue
        if event.stands and other is before:
            other = actual
            continue
        try:
            other = _again(other, event, did, renumbered)
        except Refusal as refusal:
            raise InTheWay(event.id, refusal.message) from None
    edits = _difference(actual, other, history)
    _require_sense(now, edits, events, ids)
    _require_no_missed_turn(edits, [each for each in events if min(ids) <= each.id <= last_turn])
    character, revision = apply_edits(now, edits, actual.gauges.values())
    for event in (each for each in events if each.id in ids):
        _require_conserved(now, character, event, events)
    return character, replace(revision, renumbered=tuple(sorted(renumbered)))


def _rounds_left(entry: Entry | None) -> int:
    return entry.amount if entry and entry.kind == EFFECT else 0


def _require_no_missed_turn(edits: list[Edit], since: Sequence[Event]) -> None:
    """Refuse to give time back to an effect that a fight would have run down while it was gone.

    `since` is the journal from the switched deed to the last turn of a fight.
    """
    earlier = (edit for event in since for edit in event.revision.edits)
    ended = {edit.entry.address for edit in earlier if not _rounds_left(edit.after)}
    for edit in edits:
        effect = edit.entry
        if effect.address in ended and _rounds_left(edit.after) > _rounds_left(edit.before):
            raise Refusal(
                "A fight has moved on since {name:code} ended, so I cannot tell how long it has "
                "left. Put it back with `/effect`.",
                name=effect.name,
            )


def _require_conserved(
    now: Character, then: Character, gift: Event, events: Sequence[Event]
) -> None:
    """Refuse to switch a gift unless this sheet moves by all of it, as the other sides will.

    A later order that sets a count, or drops all there is, comes out the same without the gift.
    """
    for lot in gift.order.lots if isinstance(gift.order, Exchange) else ():
        if count_of(then, lot) - count_of(now, lot) == (-lot.amount if gift.stands else lot.amount):
            continue
        for event in reversed(events):
            is_later = event.id > gift.id and event.stands and not event.is_undo
            if is_later and any(e.entry.address[1] == lot.address[1] for e in event.revision.edits):
                raise InTheWay(event.id, msg("It changed {name:code} again.", name=lot))
        raise _changed(now, lot, lot.address)


def _as_restoring(creation: Event) -> Event:
    """Treat a sheet's creation as restoring it, so that undoing that deletes it."""
    gone, there = (Entry(ABOUT, "deleted", data={"deleted": flag}) for flag in (1, 0))
    return replace(creation, revision=Revision(creation.revision.sheet, (Edit(gone, there),)))


def _made(revision: Revision) -> list[Entry]:
    return [edit.entry for edit in revision.edits if edit.before is None]


def _carry_out(who: Character, changes: list[Change], event: Event) -> tuple[Character, Revision]:
    return apply(who, changes, [entry.name for entry in _made(event.revision)])


def _as_it_stands(who: Character, event: Event, as_recorded: bool) -> tuple[Character, Revision]:
    """Repeat a standing deed on the sheet's real past, and say what it did there."""
    if event.order and not as_recorded:
        try:
            return _carry_out(who, event.order.changes(who), event)
        except Refusal:  # The rules have changed since; the journal still says what it did.
            pass
    edits = [replace(e, before=entry_at(who.sheet, e.entry.address)) for e in event.revision.edits]
    edits = [edit for edit in edits if edit.before or edit.after]
    return edited(who, edits), replace(event.revision, edits=tuple(edits))


def _again(who: Character, event: Event, did: Revision, renumbered: set[Address]) -> Character:
    """Carry a deed out on a sheet with another past. `did` is what it does in the real one."""
    found = {edit.entry.address: edit.before for edit in did.edits}
    if who.sheet.deleted and _DELETED not in found:
        raise Refusal(
            "This undo would delete {who}, whom that change needs. (`/sheet delete` removes a "
            "character as it stands.)",
            who=who.name,
        )
    if event.order is None:
        for address, before in found.items():
            _require_same(who, address, before)
        return apply_edits(who, did.edits, (was for was, _ in did.gauges))[0]
    changes = event.order.changes(who)
    if len(changes) == len(found) == 1 and isinstance(changes[0], Put | Remove):
        ((address, before),) = found.items()
        if address_of(changes[0]) != address:  # The start of a name has found another entry.
            raise _changed(who, before, address)
    for change in changes:
        if isinstance(change, Put | Adjust | Remove):
            _require_same_meaning(who, event.order, change, found, renumbered)
    who, revision = _carry_out(who, changes, event)
    if kinds := {change.entry.kind for change in changes if isinstance(change, Append)}:
        made = [{e.address for e in _made(each) if e.kind in kinds} for each in (did, revision)]
        renumbered |= made[0] ^ made[1]
    return who


def _require_same_meaning(
    who: Character,
    order: Order,
    change: Put | Adjust | Remove,
    found: dict[Address, Entry | None],
    renumbered: set[Address],
) -> None:
    """Refuse a change that would now fall on another entry, or builds on one that is gone."""
    address = address_of(change)
    entry, before = who.sheet.index.get(address), found.get(address)
    if order.reads_entries:
        if order.amends and before and not entry:
            raise _changed(who, before, address)
    elif address in renumbered:
        raise _changed(who, entry or before, address)
    elif isinstance(change, Put) and change.base is None and address in found:
        _require_same(who, address, before)
    elif isinstance(change, Adjust) and before and change.kind != EFFECT:
        held = entry.amount if entry else 0
        if held < min(before.amount, -change.by):
            raise _changed(who, before, address)


def _require_same(who: Character, address: Address, expected: Entry | None) -> None:
    if (entry := entry_at(who.sheet, address)) != expected:
        raise _changed(who, entry or expected, address)


def _changed(who: Character, entry: Entry | None, address: Address) -> Refusal:
    name = entry.name if entry else address[1]
    if address[0] == ABOUT:
        return Refusal("{who}'s name, owner or visibility has changed.", who=who.name)
    return Refusal(
        "{name:code} on {who} would not be as that change needs it.", name=name, who=who.name
    )


def _difference(actual: Character, other: Character, history: Iterable[Edit]) -> list[Edit]:
    about = [edit.entry.address for edit in history if edit.entry.kind == ABOUT]
    addresses = dict.fromkeys([*about, *other.sheet.index, *actual.sheet.index])
    edits = (Edit(entry_at(actual.sheet, at), entry_at(other.sheet, at)) for at in addresses)
    return [edit for edit in edits if edit.before != edit.after]


def _require_sense(
    now: Character, edits: list[Edit], events: Sequence[Event], ids: Collection[int]
) -> None:
    """Refuse where the sheet is not as the replay has it, or a later deed overwrote this one."""
    stuck = [e.entry.address for e in edits if entry_at(now.sheet, e.entry.address) != e.before]
    chosen = [event for event in events if event.id in ids]
    if not edits:
        stuck = [
            edit.after.address
            for event in chosen
            for edit in event.revision.edits
            if event.stands and edit.after and edit.after.kind != TRACK
            if entry_at(now.sheet, edit.after.address)
        ]
    later = [each for each in events if each.id > chosen[0].id and each.id not in ids]
    for event in reversed(later):
        for edit in event.revision.edits if event.stands and not event.is_undo else ():
            if edit.entry.address in stuck:
                raise InTheWay(event.id, msg("It changed {name:code} again.", name=edit.entry.name))
    if edits and stuck:
        raise _changed(now, entry_at(now.sheet, stuck[0]), stuck[0])
