"""Who is asking, where, and what that place has been set up as."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TypeAlias

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import FAIR, Faces
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.planning.names import HouseRules
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character
from bot.sheets.sheet import Entry, Sheet
from bot.store import games, settings
from bot.store.engine.database import Database, Reader, Writer
from bot.store.rolls import RollLog
from bot.store.settings import NAME, SERVER, Gm, Settings
from bot.store.upkeep import expiry

Pictures: TypeAlias = Mapping[tuple[int, int], tuple[Mapping[int, str], Mapping[int, str]]]
"""By a die's lowest and highest face: the emoji of each face when it counts, and when dropped."""


class Services:
    """What every request shares: the database, the dice and the roll log."""

    def __init__(self, database: Database, faces: Faces = FAIR) -> None:
        self.database = database
        self.faces = faces
        self.log = RollLog(database)
        self.accounts = workload.Accounts()
        self.pictures: Pictures = {}

    async def close(self) -> None:
        await self.log.flush()
        await self.database.close()

    async def context_for(self, caller: Caller) -> Context:
        workload.check()
        reader = self.database.read(caller.guild)
        await expiry.note_use(reader)
        return Context(
            self, caller, reader, await settings.load(reader), await games.catalogue(reader)
        )


class Caller(Frozen, frozen=True):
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


class Context:
    def __init__(
        self, services: Services, caller: Caller, reader: Reader, chosen: Settings, games: Catalogue
    ) -> None:
        self.services = services
        self.caller = caller
        self.reader = reader
        self.games = games
        self.settings = chosen
        self.here = chosen.of(caller.parent)
        self.campaign = chosen.campaign_of(caller.parent)
        """The home of whatever is made here: a named campaign, or else the channel."""

    @property
    def in_named_campaign(self) -> bool:
        return self.campaign != self.caller.parent

    @cached_property
    def homes(self) -> frozenset[int]:
        """What has one of these homes belongs here, though made before its channel joined."""
        return frozenset([self.campaign, *self.settings.channels_of(self.campaign)])

    @property
    def seats(self) -> tuple[int, ...]:
        """The places where a choice of character counts here, nearest first."""
        caller = self.caller
        if self.in_named_campaign or caller.channel == caller.parent:
            return (self.campaign,)
        return caller.channel, caller.parent

    def place_name(self, place: int) -> Message:
        if place < 0:
            return msg("the campaign **{name}**", name=self.settings.values[place][NAME])
        return msg("{id:channel}", id=place)

    @property
    def game(self) -> Game | None:
        return self.games.by_key.get(self.here.get("game", ""))

    @property
    def house_rules(self) -> HouseRules:
        return tuple([each for each in self.here.items() if "." in each[0]]) if self.here else ()

    def scope(self, character: Character | None, macros: Mapping[str, Entry]) -> Scope:
        """What a roll made here may draw on."""
        house = self.house_rules
        return Scope(
            games=self.games, game=self.game, house=house, character=character, macros=macros
        )

    @property
    def alone(self) -> bool:
        """Outside any server, where the user is their own GM."""
        return self.caller.guild < 0

    @property
    def gms(self) -> tuple[Gm, ...]:
        return (
            (Gm(self.caller.user, False),)
            if self.alone
            else self.settings.gms_of(self.caller.parent)
        )

    @property
    def is_gm(self) -> bool:
        return self.is_gm_of(self.caller.parent)

    def is_gm_of(self, channel: int) -> bool:
        return self.alone or self.caller.is_among(self.settings.gms_of(channel))

    def gm_homes(self) -> tuple[list[int], bool]:
        """The places that the user is GM of, or with True the only ones that they are not."""
        everywhere = self.is_gm_of(SERVER)
        homes = self.settings.gms.keys() | self.settings.campaigns.keys()
        return [home for home in homes if self.is_gm_of(home) != everywhere], everywhere

    def require_gms(self, what: Message) -> None:
        if not self.gms:
            raise Refusal(
                "{what} needs a GM, and none is named here yet. Someone with Manage Server can "
                "name one with `/setup gm`.",
                what=what,
            )

    def require_gm(self, what: Message) -> None:
        """`what` is a noun phrase for the thing that was tried."""
        self.require_gms(what)
        if not self.is_gm:
            raise Refusal("{what} is for this channel's GM.", what=what)

    def may_see(self, sheet: Sheet) -> bool:
        return not sheet.hidden or sheet.owner == self.caller.user or self.is_gm_of(sheet.home)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """The same context, reading and writing inside one transaction."""
        async with self.services.database.write(self.caller.guild) as writer:
            workload.check()
            yield await Transaction.begun(self, writer)
        if writer.group and (request := workload.current()):
            request.saved = True


class Transaction(Context):
    """A context inside an open transaction."""

    def __init__(self, context: Context, writer: Writer, games: Catalogue) -> None:
        super().__init__(context.services, context.caller, writer, context.settings, games)
        self.writer = writer

    @classmethod
    async def begun(cls, context: Context, writer: Writer) -> Transaction:
        """With the server's games as they now stand."""
        return cls(context, writer, await games.catalogue(writer))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Work that needs a transaction joins this one."""
        yield self

    def elsewhere(self, channel: int, chosen: Settings) -> Transaction:
        """The same transaction, as it would be in another channel or under other settings."""
        caller = replace(self.caller, channel=channel, parent=channel)
        there = Context(self.services, caller, self.writer, chosen, self.games)
        return Transaction(there, self.writer, self.games)

    def on_behalf_of(self, user: int) -> Transaction:
        """The same transaction, for doing what another user has set to be done in their name."""
        caller = replace(self.caller, user=user, name="", roles=frozenset(), manages_server=False)
        theirs = Context(self.services, caller, self.writer, self.settings, self.games)
        return Transaction(theirs, self.writer, self.games)
