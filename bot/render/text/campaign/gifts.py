"""What was given, and to whom."""

from collections.abc import Sequence

from bot.core.message import Message, Text, msg, plural
from bot.play.campaign.goods.giving import Given
from bot.play.characters.ledger import Changed
from bot.render.text.changes import entry_text, paged
from bot.render.wording import tr, word
from bot.sheets.sheet import ITEM, STOWED, Entry

_MOST_NAMED = 6
_A_LIST = 1_000


def lot_text(lot: Entry) -> Text:
    if lot.kind == ITEM and lot.amount == 1:
        return lot.name
    return msg("{count:,} {thing}", count=lot.amount, thing=lot)


def goods_text(lots: Sequence[Entry]) -> str:
    """As many as fit a panel."""
    parts = (entry_text(it, brief=True) if it.kind == ITEM else word(lot_text(it)) for it in lots)
    first, *more = paged(parts, _A_LIST)
    return first.replace("\n", " · ") + " …" * bool(more)


def _part_text(lot: Entry) -> Text:
    """A share or a remainder, where `Potions` alone would not say that it is one."""
    if lot.kind == ITEM and lot.amount == 1:
        return msg("{name} ×{count}", name=lot.name, count=1)
    return lot_text(lot)


def _listed(lots: Sequence[Entry], *, are_parts: bool) -> list[Text]:
    more = plural("{count} more", "{count} more", len(lots) - _MOST_NAMED)
    named = map(_part_text if are_parts else lot_text, lots[:_MOST_NAMED])
    return [*named, *[more] * (len(lots) > _MOST_NAMED)]


def gift_text(given: Given) -> str:
    giver, who = given.giver, given.receivers[0]
    what = _listed(given.share, are_parts=len(given.receivers) > 1)
    if not what:
        return tr("🎁 That is too little to share.")
    if len(given.receivers) > 1:
        return tr(
            "🎁 Shared among {count}: {what:and} each.", count=len(given.receivers), what=what
        )
    if giver is None:
        if who.is_stash:
            return tr("🎁 Into the stash: {what:and}.", what=what)
        return tr("🎁 **{who}** gets {what:and}.", who=who, what=what)
    if giver.is_stash:
        return tr("🎁 **{who}** gets {what:and} from the stash.", who=who, what=what)
    if who.is_stash:
        return tr("🎁 **{giver}** puts {what:and} in the stash.", giver=giver, what=what)
    return tr("🎁 **{giver}** gives **{who}** {what:and}.", giver=giver, who=who, what=what)


def gift_notes(given: Given, seen: Sequence[Changed]) -> list[Message]:
    """Where a remainder is, and how to ready gear that has numbers."""
    notes, giver, left = [], given.giver, _listed(given.left, are_parts=True)
    if left and giver and not giver.is_stash:
        notes.append(msg("Left over, and still with {who}: {what:and}.", who=giver, what=left))
    elif left:
        notes.append(msg("Left over, and in the stash: {what:and}.", what=left))
    readying = [
        who.command("item", name=edit.entry.name, properties="stowed no")
        for who, revision in seen
        for edit in revision.edits
        if edit.before is None and STOWED in edit.entry.data and len(edit.entry.data) > 1
    ]
    return notes + [msg("To use it: {command}.", command=each) for each in readying[:1]]
