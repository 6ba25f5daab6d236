"""Taking one user out of a roll that is someone else's, and so stays."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from bot.core.message import with_texts
from bot.dice.rolling.results import Result
from bot.store.records import Record
from bot.store.settings import Gm

_SOMEONE = "someone"


def without_user(record: Record, user: int, names: Collection[str] = ()) -> Record:
    """The record without the user's id and name. It equals the record if they are not in it.

    `names` are those that they have gone by. They find the user where no id was stored: in the
    first release's adjustments, and in the title and labels of a procedure's rolls.
    """
    known = {*names, *(each.name for each in record.adjusted if each.user == user)} - {""}
    ways = [f"<@!?{user}>"]
    if not record.texts:
        ways += [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(known, key=len)[::-1]]
    found = re.compile("|".join(ways))
    return replace(
        record,
        who=found.sub(_SOMEONE, record.who),
        results=_relabelled(record.results, found),
        thrown=_relabelled(record.thrown, found),
        texts=tuple(found.sub(_SOMEONE, text) for text in record.texts),
        gms=tuple(gm for gm in record.gms if gm != Gm(user, False)),
        adjustments=tuple(_unsigned(text, known) for text in record.adjustments),
        adjusted=tuple(
            replace(each, user=0, name="") if each.user == user else each
            for each in record.adjusted
        ),
    )


def _relabelled(results: Sequence[Result], found: re.Pattern[str]) -> tuple[Result, ...]:
    return tuple(
        replace(
            each,
            check=replace(
                each.check, comment=with_texts(each.check.comment, partial(found.sub, _SOMEONE))
            ),
        )
        for each in results
    )


def _unsigned(text: str, names: Collection[str]) -> str:
    """The first release stored an adjustment as `+1 by Ann`, in that form only."""
    what, _, name = text.partition(" by ")
    return what if name in names else text
