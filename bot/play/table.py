"""Who is asking, where, and what that place has been set up as."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot import workload
from bot.dice.faces import FAIR, Faces
from bot.dice.tree import Frozen
from bot.games.game import Game
from bot.games.registry import GAMES
from bot.games.scope import HouseChoices
from bot.refusal import Refusal
from bot.sheets.sheet import Sheet
from bot.store import settings
from bot.store.database import Database, Reader, Writer
from bot.store.rolls import RollLog
from bot.store.settings import SERVER, Gm, Settings


class House:
    """What every table shares."""

    def __init__(self, database: Database, faces: Faces = FAIR) -> None:
        self.database = database
        self.faces = faces
        self.log = RollLog(database)
        self.accounts = workload.Accounts()

    async def close(self) -> None:
        await self.log.flush()
        await self.database.close()

    async def sit(self, seat: Seat) -> Table:
        workload.check()
        reader = self.database.read(seat.guild)
        return Table(self, seat, reader, await settings.load(reader))


class Seat(Frozen, frozen=True):
    guild: int
    """A server's id, or minus the user's id outside any server."""
    channel: int
    parent: int
    """The channel that a thread belongs to; otherwise the channel itself."""
    user: int
    name: str
    request: int = 0
    """The id of the interaction or message."""
    roles: frozenset[int] = frozenset()
    manages_server: bool = False

    def is_among(self, gms: tuple[Gm, ...]) -> bool:
        return any(gm.who in self.roles if gm.is_role else gm.who == self.user for gm in gms)


class Table:
    def __init__(self, house: House, seat: Seat, reader: Reader, chosen: Settings) -> None:
        self.house = house
        self.seat = seat
        self.reader = reader
        self.settings = chosen
        self.here = chosen.of(seat.parent)

    @property
    def game(self) -> Game | None:
        return GAMES.get(self.here.get("game", ""))

    @property
    def house_rules(self) -> HouseChoices:
        return tuple([each for each in self.here.items() if "." in each[0]]) if self.here else ()

    @property
    def alone(self) -> bool:
        """Outside any server, where the user is their own GM."""
        return self.seat.guild < 0

    @property
    def gms(self) -> tuple[Gm, ...]:
        return (
            (Gm(self.seat.user, False),) if self.alone else self.settings.gms_of(self.seat.parent)
        )

    @property
    def is_gm(self) -> bool:
        return self.is_gm_of(self.seat.parent)

    def is_gm_of(self, channel: int) -> bool:
        return self.alone or self.seat.is_among(self.settings.gms_of(channel))

    def gm_homes(self) -> tuple[list[int], bool]:
        """The channels that the user is GM of, or with True the only ones that they are not."""
        everywhere = self.is_gm_of(SERVER)
        return [home for home in self.settings.gms if self.is_gm_of(home) != everywhere], everywhere

    def require_gms(self, what: str) -> None:
        if not self.gms:
            raise Refusal(
                f"{what} needs a GM, and none is named here yet. Someone with Manage Server can "
                "name one with `/setup gm`."
            )

    def require_gm(self, what: str) -> None:
        self.require_gms(what)
        if not self.is_gm:
            raise Refusal(f"{what} is for this channel's GM.")

    def may_see(self, sheet: Sheet) -> bool:
        return not sheet.hidden or sheet.owner == self.seat.user or self.is_gm_of(sheet.home)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """The same table, reading and writing inside one transaction."""
        async with self.house.database.write(self.seat.guild) as writer:
            workload.check()
            yield Transaction(self, writer)
        if writer.group and (request := workload.current()):
            request.saved = True


class Transaction(Table):
    """A table inside an open transaction."""

    def __init__(self, table: Table, writer: Writer) -> None:
        super().__init__(table.house, table.seat, writer, table.settings)
        self.writer = writer

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Work that needs a transaction joins this one."""
        yield self
