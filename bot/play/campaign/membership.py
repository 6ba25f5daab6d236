"""The party's edits. Their key lists sheets' ids, and their value what is said of each."""

from collections.abc import Iterable

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.context import Context, Transaction
from bot.store import sheets
from bot.store.campaign import party
from bot.store.journal import SettingEdit

MAX_PARTY = 100
IN, OUT = "in", "out"
_WORDS = {True: IN, False: OUT, None: "-"}
_MARKS = {word: mark for mark, word in _WORDS.items()}


def edit_of(campaign: int, ids: Iterable[int], *, is_in: bool) -> SettingEdit:
    keys = sorted(map(str, ids))
    return SettingEdit(
        "party", campaign, ",".join(keys), None, ",".join([_WORDS[is_in]] * len(keys))
    )


def _ids(edit: SettingEdit) -> list[int]:
    return [int(id) for id in edit.key.split(",")]


async def current(context: Context, edit: SettingEdit) -> str:
    marks = await party.marks(context.reader, edit.place)
    return ",".join(_WORDS[marks.get(id)] for id in _ids(edit))


async def write(context: Transaction, edit: SettingEdit) -> None:
    """It is for each character's owner or the campaign's GM, and gives the GM no rights over it."""
    words = dict(zip(_ids(edit), (edit.after or "").split(","), strict=True))
    for sheet in await sheets.headings(context.reader, words):
        if sheet.owner != context.caller.user and not context.is_gm_of(edit.place):
            hint = None if context.gms else msg("No GM is named here yet: see `/setup gm`.")
            raise Refusal(
                "Only the owner of {who} or the GM can move them in or out of the party.", who=sheet
            ).plus(hint)
        await party.mark(context.writer, edit.place, sheet.id, _MARKS[words[sheet.id]])
    marks = await party.marks(context.reader, edit.place)
    members = await sheets.headings(context.reader, filter(marks.get, marks))
    if IN in words.values() and sum(not each.deleted for each in members) > MAX_PARTY:
        raise Refusal("A party can have {most} characters. Have some leave first.", most=MAX_PARTY)
