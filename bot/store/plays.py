"""Procedures under way. Fields may be added, never renamed or removed."""

import time
from typing import Any

import msgspec

from bot.core.frozen import Frozen
from bot.rules.procedures.lines import Line, Prompt, Say
from bot.rules.procedures.waits import Wait, for_answer, for_apply
from bot.sheets.changing.changes import Change, Revision
from bot.sheets.sheet import Entry, Sheet
from bot.store.engine.connection import Statements
from bot.store.engine.database import Reader, Writer
from bot.store.post import waits
from bot.store.post.waits import Post
from bot.store.records import To


class Applied(Frozen, frozen=True):
    deed: int
    revisions: tuple[Revision, ...]
    undone: bool = False
    is_cost: bool = False
    """Like `undone`, it is read from the journal when the play is loaded."""


class Again(Frozen, frozen=True):
    """How to do an action once more."""

    game: str
    action: str
    given: dict[str, Any]
    """The options as typed, apart from those that named stored characters."""
    sheets: dict[str, tuple[int, ...]]


class Play(Frozen, frozen=True):
    starter: int
    cast: tuple[int, ...] = ()
    stand_ins: tuple[Sheet, ...] = ()
    players: dict[int, str] = {}  # noqa: RUF012 - msgspec copies it
    id: int = 0
    turn: int = 0
    """Counts the answers taken, so that a second click on the same prompt is known."""
    title: Say | None = None
    lines: tuple[Line, ...] = ()
    prompt: Prompt | None = None
    step: dict[str, Any] | None = None
    proposed: tuple[Change, ...] = ()
    applied: tuple[Applied, ...] = ()
    private: bool = False
    dismissed: tuple[Change, ...] = ()
    """Proposed, and turned down."""
    macros: dict[str, Entry] = {}  # noqa: RUF012 - msgspec copies it
    """The starter's, as far as the rolls that they set for others use them."""
    to: To = "everyone"
    """Who may view its rolls while it is private, if not its starter alone."""
    again: Again | None = None
    post: Post = Post()
    follows: int = 0
    """The play whose roll it makes again."""
    followed_by: tuple[int, ...] = ()

    @property
    def waits(self) -> list[Wait]:
        """A private one has none, since Discord does not keep its message."""
        if self.private:
            return []
        return for_answer(self.prompt, self.step, self.starter) + for_apply(self.proposed)

    @property
    def withdrawn(self) -> bool:
        """Its cost has been undone, so nothing that it offers can be taken up."""
        return any(each.is_cost and each.undone for each in self.applied)


_PLAY = msgspec.json.Decoder(Play)


async def get(reader: Reader, id: int) -> Play | None:
    rows = await reader.rows("SELECT data FROM plays WHERE guild = :guild AND id = :id", id=id)
    return msgspec.structs.replace(_PLAY.decode(rows[0][0]), id=id) if rows else None


def index(statements: Statements, id: int, play: Play) -> None:
    """Without its channel, there is no telling who may be shown that it waits."""
    waits.index(statements, id, play.post, play.waits if play.post.channel else ())


async def put(writer: Writer, play: Play) -> Play:
    data = msgspec.json.encode(play).decode()

    def store(statements: Statements) -> int:
        id = statements.insert(
            "INSERT OR REPLACE INTO plays VALUES (:id, :guild, :user, :at, :data)",
            id=play.id or None,
            user=play.starter,
            at=int(time.time()),
            data=data,
        )
        if play.id or play.prompt or play.proposed:
            index(statements, id, play)
        return id

    return msgspec.structs.replace(play, id=await writer.at_once(store))
