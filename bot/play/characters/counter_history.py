"""Every gain and use of one counter, read from the journal, whichever command made it."""

from bot.core.frozen import Frozen
from bot.play.context import Context
from bot.sheets.character import Character
from bot.store import journal
from bot.store.journal import Deed


class CounterHistory(Frozen, frozen=True):
    moves: list[tuple[Deed, int]]
    """Newest first."""
    left: int

    @property
    def start(self) -> int:
        return self.left - sum(by for _, by in self.moves)

    @property
    def spent(self) -> int:
        return -sum(by for _, by in self.moves if by < 0)


async def of(context: Context, who: Character, track: str) -> CounterHistory:
    deeds = await journal.of_sheet(context.reader, who.id, holding=f'"{track}"')
    return CounterHistory(_net_moves(deeds, track), who.gauge(track).current)


def _net_moves(deeds: list[Deed], track: str) -> list[tuple[Deed, int]]:
    """What each deed has done to a counter, counting its undos and redos with it. Newest first."""
    moves: dict[tuple[int, int], tuple[Deed, int]] = {}
    for deed in reversed(deeds):
        key = deed.play, 0 if deed.play else deed.undoes or deed.id
        first, net = moves.get(key, (deed, 0))
        for before, after in deed.revisions[0].gauges:
            net += (after.current - before.current) * (after.name == track)
        moves[key] = first, net
    return [move for move in reversed(moves.values()) if move[1]]
