"""A server's own games, and the earlier versions that an undo may bring back."""

import logging
from functools import partial
from weakref import WeakValueDictionary

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.rules.catalogue import Catalogue
from bot.rules.written.file.reading import load_game
from bot.rules.written.game import WrittenGame
from bot.store.engine.database import Reader, Writer, cached

log = logging.getLogger(__name__)
MOST_RETIRED = 30
"""The oldest make way."""
_SELECT = "SELECT id, key, home, text FROM games WHERE guild = :guild"
_THIS = "guild = :guild AND id = :id"
# A game is one object for as long as any character holds it, since games are told apart by `is`.
_in_memory: WeakValueDictionary[tuple[int, str], WrittenGame] = WeakValueDictionary()


class Version(Frozen, frozen=True):
    id: int
    key: str
    home: int
    text: str


async def in_use(reader: Reader) -> dict[str, Version]:
    rows = await reader.rows(f"{_SELECT} AND NOT retired ORDER BY key")
    return {row[1]: Version(*row) for row in rows}


async def version(reader: Reader, id: int) -> Version | None:
    """One that is in use or retired."""
    rows = await reader.rows(f"{_SELECT} AND id = :id", id=id)
    return Version(*rows[0]) if rows else None


def _loaded(guild: int, text: str) -> WrittenGame | None:
    if (game := _in_memory.get((guild, text))) is None:
        try:
            game = _in_memory[guild, text] = load_game(text)
        except Refusal:
            log.warning("A game of server %d can no longer be read, so it is left out", guild)
    return game


async def loaded(reader: Reader, text: str) -> WrittenGame | None:
    """Read a stored file, off the event loop. None if it no longer passes for a game."""
    held = _in_memory.get((reader.guild, text))
    return held or await workload.off_loop(partial(_loaded, reader.guild, text))


@cached("games", size=lambda games: games.own_size)
async def _read(reader: Reader) -> Catalogue:
    own = [await loaded(reader, each.text) for each in (await in_use(reader)).values()]
    shipped = reader.database.shipped
    return shipped.with_games(*filter(None, own)) if own else shipped


async def catalogue(reader: Reader) -> Catalogue:
    """The games of the reader's server. They are read when it first needs them.

    A transaction has its guild to itself, so it may take what was committed from the cache.
    """
    if not isinstance(reader, Writer):
        return await _read(reader)
    if reader.games is None:
        reader.games = await _read(reader.database.read(reader.guild))
    return reader.games


async def add(writer: Writer, game: WrittenGame, author: int, home: int) -> int:
    """Store a new version and return its id. `switch` then puts it to use."""
    ((id,),) = await writer.execute(
        "INSERT INTO games VALUES (NULL, :guild, :key, :author, :home, -1, :text) RETURNING id",
        key=game.key,
        author=author,
        home=home,
        text=game.text,
    )
    return int(id)


async def switch(writer: Writer, old: int | None, new: int | None) -> None:
    """Retire one version and put another to use. Either may be missing."""
    last = "SELECT max(retired) FROM games WHERE guild = :guild"
    await writer.execute(f"UPDATE games SET retired = 1 + ({last}) WHERE {_THIS}", id=old)
    await writer.execute(f"UPDATE games SET retired = 0 WHERE {_THIS}", id=new)
    await writer.execute(
        "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE guild = :guild AND retired "
        "ORDER BY retired DESC LIMIT -1 OFFSET :kept)",
        kept=MOST_RETIRED,
    )
    writer.games = await _read(writer)
