"""Finding a table or deck by name, and who may read or change it."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod

from bot.core.message import Message, msg
from bot.core.names import may_mean, name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.play.context import Context
from bot.rules.tables.rolling import Outline, survey
from bot.rules.tables.table import Table
from bot.sheets.character import Character
from bot.store import tables
from bot.store.tables import Heading

_LIGHT_THROWS = 30


def controls(context: Context, heading: Heading) -> bool:
    """Whether the user made it, or is GM where it was made."""
    return heading.owner == context.caller.user or context.is_gm_of(heading.home)


def require_control(context: Context, heading: Heading) -> None:
    if not controls(context, heading):
        hint = None if context.gms else msg("No GM is named here yet: see `/setup gm`.")
        refusal = Refusal(
            "Only {maker:user}, who made {name:code}, or the GM of {home} can do that.",
            maker=heading.owner,
            name=heading.name,
            home=context.place_name(heading.home),
        )
        raise refusal.plus(hint)


def key_among(name: str, known: Mapping[str, Outline]) -> str | None:
    key = name_key(name)
    return key if key in known and may_mean(name, known[key].name) else None


def _hint(name: str, known: Mapping[str, Outline]) -> Message | None:
    return suggestion(known[key].name for key in near_misses(name_key(name), known))


async def deck_called(context: Context, name: str) -> Heading:
    decks = await tables.in_use(context.reader, "deck")
    if key := key_among(name, decks):
        return decks[key]
    refusal = Refusal("There is no deck called {name:code} here.", name=name)
    raise refusal.plus(_hint(name, decks) or msg("Make one with `/deck new`."))


class Available:
    """The tables that can be rolled here: the server's, and behind those the games'."""

    def __init__(self, context: Context, known: Mapping[str, Heading | Table]) -> None:
        self._context = context
        self.known = known

    @classmethod
    async def to(cls, context: Context, roller: Character | None) -> "Available":
        """The channel's game comes before the roller's."""
        known: dict[str, Heading | Table] = {}
        for game in (roller and context.games[roller.game.key], context.game):
            known |= game.tables if game else {}
        return cls(context, known | await tables.in_use(context.reader, "table"))

    def called(self, name: str) -> Heading | Table:
        if key := key_among(name, self.known):
            return self.known[key]
        raise self.no_such(name)

    def no_such(self, name: str) -> Refusal:
        refusal = Refusal("There is no table called {name:code} here.", name=name)
        hint = msg("`/table list` shows those there are, and `/table add` makes one.")
        return refusal.plus(_hint(name, self.known) or hint)

    def may_read(self, found: Heading | Table) -> bool:
        """A game's tables are open to all."""
        return isinstance(found, Table) or controls(self._context, found)

    async def read(self, name: str) -> Table:
        """A table's rows, for a user who may see them."""
        found = self.called(name)
        if not self.may_read(found):
            raise Refusal(
                "The rows of {name:code} are for its maker and the GM. You can roll it with "
                "`/table roll`.",
                name=found.name,
            )
        return (await self._loaded([name_key(name)]))[name_key(name)]

    async def reached_from(self, names: Iterable[str], *, private: bool) -> dict[str, Table]:
        """Load these tables and all that they lead to, or refuse if any cannot be rolled.

        A missing table's name is part of a row, so it is only told in `private` to those who may
        read that row.
        """
        found = survey(names, self.known)
        for key, name in found.missing[:1]:
            if key and private and self.may_read(self.known[key]):
                raise Refusal(
                    "{table:code} rolls {name:code}, and there is no such table. Make it with "
                    "`/table add`.",
                    table=self.known[key].name,
                    name=name,
                )
            raise Refusal(
                "That rolls a table that does not exist. Its maker or the GM can see which with "
                "`/table show`."
            )
        return await self._loaded(found.keys)

    async def _loaded(self, keys: Sequence[str]) -> dict[str, Table]:
        wanted = {key: self.known[key] for key in keys}
        loaded = {key: each for key, each in wanted.items() if isinstance(each, Table)}
        if ids := [each.id for each in wanted.values() if isinstance(each, Heading)]:
            loaded |= await tables.tables(self._context.reader, ids)
        for key in wanted.keys() - loaded.keys():  # It has been deleted this very moment.
            raise self.no_such(wanted[key].name)
        return loaded

    def faults_of(self, table: Table) -> list[Message]:
        """What keeps a table that the user may read from being rolled."""
        try:
            missing = survey([table.name], {**self.known, name_key(table.name): table}).missing
        except Refusal as refusal:
            return [refusal.message]
        own = name_key(table.name)
        names = {name: 0 for key, name in missing if key == own or self.may_read(self.known[key])}
        if names:
            return [
                msg(
                    "It cannot be rolled until there is a table for {names:code and}.",
                    names=list(names)[:10],
                )
            ]
        return [msg("It leads to a table that does not exist.")] if missing else []


def is_heavy(throws: int, reached: Iterable[Table]) -> bool:
    """Whether that many throws, and all that they can lead to, may take more than a moment."""
    return throws * prod(1 + table.most_throws for table in reached) > _LIGHT_THROWS
