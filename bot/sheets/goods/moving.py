"""Where a lot goes on the sheet that receives it, and the changes that put it on or take it off."""

import re
from collections.abc import Iterable
from itertools import chain, count

from msgspec.structs import replace

from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.sheets import limits
from bot.sheets.changing.changes import Change, Put, Raise, Remove, Shift
from bot.sheets.character import Character
from bot.sheets.goods.holdings import (
    as_lot,
    count_of,
    forms,
    is_alike,
    may_be_counted,
    number_of,
    piles,
)
from bot.sheets.sheet import FIELD, ITEM, MACRO, STOWED, TRACK, Address, Entry

_NUMBERED = re.compile(r" \([0-9]{1,3}\)$")
_ROOM_FOR_A_NUMBER = 6


def summed(lots: Iterable[Entry]) -> tuple[Entry, ...]:
    """One lot for each entry, leaving out those that come to nothing."""
    found: dict[Address, Entry] = {}
    for lot in lots:
        earlier = found.get(lot.address)
        found[lot.address] = replace(lot, amount=lot.amount + earlier.amount) if earlier else lot
    return tuple(lot for lot in found.values() if lot.amount)


def taken(lots: Iterable[Entry]) -> tuple[Entry, ...]:
    """The lots as their giver loses them."""
    return summed(replace(lot, amount=-lot.amount) for lot in lots)


class _Shelf:
    """A sheet's piles, as lots are put among them."""

    def __init__(self, who: Character) -> None:
        self._who = who
        self._piles: dict[Address, Entry] = {}
        self._by_form: dict[str, list[Address]] = {}
        for pile in piles(who):
            self._add(pile)

    def _add(self, pile: Entry) -> None:
        self._piles[pile.address] = pile
        for form in forms(_NUMBERED.sub("", pile.name)):
            self._by_form.setdefault(form, []).append(pile.address)

    def put(self, lot: Entry) -> Entry:
        """The lot, under the kind and name of the pile that it joins or begins."""
        stem = _NUMBERED.sub("", lot.name)
        near = (
            self._piles[at] for form in sorted(forms(stem)) for at in self._by_form.get(form, ())
        )
        fitting = [
            pile
            for pile in near
            if is_alike(pile, lot) and pile.amount + lot.amount <= limits.MAX_AMOUNT
        ]
        if not fitting:
            self._add(new := self._begun(lot, stem))
            return new
        pile = min(fitting, key=lambda it: (it.address[1] != lot.address[1], it.kind != lot.kind))
        self._piles[pile.address] = replace(pile, amount=pile.amount + lot.amount)
        return replace(pile, amount=lot.amount)

    def _begun(self, lot: Entry, stem: str) -> Entry:
        """A number whose name means something else here becomes an item."""
        if lot.kind == TRACK and lot.address not in self._piles and self._is_free(lot.name):
            return lot
        short = stem[: limits.MAX_NAME - _ROOM_FOR_A_NUMBER].rstrip()
        names = chain([stem], (f"{short} ({number})" for number in count(2)))
        name = next(name for name in names if (ITEM, strict_key(name)) not in self._piles)
        return replace(lot, kind=ITEM, name=name)

    def _is_free(self, name: str) -> bool:
        who = self._who
        is_taken = who.vocabulary.same(name) or any(
            who.sheet.entry(k, name) for k in (MACRO, FIELD)
        )
        return not is_taken and may_be_counted(who, name)


def placed(who: Character, lots: Iterable[Entry]) -> tuple[Entry, ...]:
    """The lots as this sheet gains them. Each joins its like, or begins an entry of its own.

    There is always a place, so that what is on a hidden sheet makes no difference to the giver.
    """
    return summed(map(_Shelf(who).put, lots))


def change_for(who: Character, lot: Entry) -> Change:
    """Add a lot that has been `placed`, or take off one whose amount is below 0."""
    has = count_of(who, lot)
    if lot.amount < 0 and has + lot.amount < 0:
        raise Refusal(
            "{who} has {left:,} of {thing:code}, and that takes {cost:,}.",
            who=who,
            left=has,
            thing=lot,
            cost=-lot.amount,
        )
    if lot.kind == ITEM:
        return _item_change(who, lot)
    if number_of(who, lot.name) is None and (who.is_track(lot.name) or who.is_set(lot.name)):
        raise _different(who, lot)
    return (Raise if who.is_set(lot.name) else Shift)(who.id, lot.name, lot.amount)


def _item_change(who: Character, lot: Entry) -> Change:
    entry = who.sheet.entry(ITEM, lot.name)
    if entry is None:
        # In use, it would at once count as its new owner's armour, or be taken for their weapon.
        would_count = (lot.data or who.rules.properties.get(ITEM)) and not who.sheet.is_stash
        return Put(who.id, replace(lot, data={**lot.data, STOWED: 1}) if would_count else lot)
    if not is_alike(as_lot(entry), lot):
        raise _different(who, lot)
    left = entry.amount + lot.amount
    return Put(who.id, replace(entry, amount=left)) if left else Remove(who.id, ITEM, entry.name)


def _different(who: Character, lot: Entry) -> Refusal:
    return Refusal("{name:code} on {who} would be a different thing.", name=lot, who=who)
