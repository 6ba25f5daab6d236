"""A procedure as it is stored, with what the journal says has since been undone."""

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.store import journal, plays
from bot.store.plays import Applied, Play


async def find(context: Context, id: int) -> Play | None:
    """With what the journal says has been taken back, here or with `/undo`."""
    play = await plays.get(context.reader, id)
    if play is None or not play.applied:
        return play
    deeds = {deed.id: deed for deed in await journal.of_play(context.reader, id)}
    applied = tuple(
        replace(each, undone=bool(deed.undone), is_cost=deed.is_cost)
        if (deed := deeds.get(each.deed))
        else each
        for each in play.applied
    )
    return replace(play, applied=applied)


async def unwithdrawn(context: Context, id: int) -> Play:
    play = await load(context, id)
    if play.withdrawn:
        raise Refusal("That was withdrawn when its cost was undone. **Redo** brings it back.")
    return play


async def load(context: Context, id: int) -> Play:
    play = await find(context, id)
    if play is None:
        raise Refusal("That is too old for me to pick up. Start it again.")
    return play


def journal_title(play: Play) -> Message:
    """For the journal, which anyone who can see one of the sheets may read."""
    title = play.title
    while title and (title.about or title.gm_only):
        title = title.otherwise
    return title.sentence if title else msg("Play")


async def store(context: Transaction, play: Play, dones: list[Done], *, is_cost: bool) -> Play:
    applied = tuple(
        Applied(done.id, tuple(revision for _, revision in done.changed), is_cost=is_cost)
        for done in dones
    )
    play = await plays.put(context.writer, replace(play, applied=play.applied + applied))
    for done in dones:
        await journal.link(context.writer, done.id, play.id, is_cost=is_cost)
    return play
