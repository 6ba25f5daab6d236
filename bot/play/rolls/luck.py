"""The faces that the bot has thrown for a player, where everyone could see them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.core import workload
from bot.core.frozen import Frozen
from bot.dice.rolling.results import Throw
from bot.dice.tree import Span
from bot.play import audience
from bot.play.context import Context
from bot.play.rolls import history
from bot.store import sheets
from bot.store.rolls import Record
from bot.store.scanning import Scan

MOST_COUNTED = 10_000
_MOST_COUNTS = 100_000
"""The most different faces to count. Dice of a million sides would otherwise fill memory."""
_COUNTS_A_DIE = 10


class Tally(Frozen, frozen=True):
    faces: dict[Span, Counter[int]]
    """By each die's lowest and highest face, the most thrown first."""
    whole_server: bool
    cut_short: bool


@workload.one_at_a_time()
async def tally(context: Context, user: int, *, whole_server: bool) -> Tally:
    """Count the faces of a user's open rolls.

    Secret rolls never count, even once revealed, since people reveal the good ones.
    """
    await context.services.log.flush()
    own = {sheet.id for sheet in await sheets.owned_by(context.reader, user)}
    records = Scan(
        context.reader,
        channels=[] if whole_server else [context.caller.channel],
        user=user,
        most_records=MOST_COUNTED,
        most_bytes=history.MOST_BYTES,
    )
    faces: defaultdict[Span, Counter[int]] = defaultdict(Counter)
    counts = 0
    async for record in records:
        if counts + _COUNTS_A_DIE * len(faces) > _MOST_COUNTS:
            records.cut_short = True
            break
        if record.to == "everyone" and not record.entered:
            for throw in _throws(await audience.seen(context, record, public=True), user, own):
                if throw.faces and throw.low < throw.high:
                    counter = faces[throw.low, throw.high]
                    counts -= len(counter)
                    counter.update(throw.faces)
                    counts += len(counter)
    ranked = sorted(faces.items(), key=lambda kind: -kind[1].total())
    return Tally(dict(ranked), whole_server, records.cut_short)


def _throws(record: Record, user: int, own: set[int]) -> Iterator[Throw]:
    """The record's throws for the user, those that were replaced included."""
    for at, result in enumerate(record.thrown or record.results):
        sides = (result.check.left, result.left), (result.check.right, result.right)
        for which, (side, rolled) in enumerate(sides):
            if side is None or rolled is None or side.is_followed_up:
                continue
            if record.throwers:
                # Dice in a target are thrown for the roller.
                is_theirs = record.throwers[at][-1 if which else 0].user == user
            else:
                is_theirs = bool(record.texts) or all(id in own for id in side.sheets[:1] if id > 0)
            if is_theirs:
                yield from rolled.throws()
