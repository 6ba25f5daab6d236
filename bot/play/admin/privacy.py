"""Gathering all that is stored of one user, a little at a time, less what they may not see."""

import asyncio
from collections.abc import AsyncIterator, Collection
from functools import partial
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.core.refusal import Refusal
from bot.play import audience
from bot.play.context import Caller, Context, Services
from bot.play.procedures import procedure_view
from bot.play.procedures.procedure_view import PlayView
from bot.rules.fight import Fight, Fighter
from bot.rules.orders import Changes, Order
from bot.rules.tables.decks import Deck
from bot.rules.tables.table import Table
from bot.sheets.changing.changes import Append, Change, Edit, Put, Revision
from bot.sheets.sheet import Entry, Sheet
from bot.store import claims, fights, games, macros, panels, rolls, settings, sheets, tables
from bot.store.campaign import library
from bot.store.engine.database import Reader
from bot.store.journal import SettingEdit, read_title
from bot.store.panels import Memory
from bot.store.plays import Play
from bot.store.post import pings, prefixes
from bot.store.post.pings import Reach
from bot.store.rolls import Record
from bot.store.settings import Gm, Settings
from bot.store.upkeep import paging, personal

decode_play = msgspec.json.Decoder(Play).decode
_decode_entries = msgspec.json.Decoder(tuple[Entry, ...]).decode
_decode_revision = msgspec.json.Decoder(Revision).decode
_ORDER: msgspec.json.Decoder[Order] = msgspec.json.Decoder(Order)


class Standing(Frozen, frozen=True):
    """The parts of a user's data in one guild that are always small."""

    playing: list[tuple[int, int]]
    macros: list[Entry]
    gm_of: list[int]
    settings: dict[int, dict[str, str]]
    setting_edits: list[tuple[int, bool, SettingEdit]]
    """Its time, whether they made it, and the edit."""
    claims: list[Sheet]
    """Headings of the characters that they may take back."""
    fights: list[tuple[int, Fight | None, list[Fighter]]]
    """Its channel, the fight if they started it, and their own fighters."""
    panels: dict[int, Memory]
    pings: Reach
    prefixes: dict[str, int]


class Journalled(Frozen, frozen=True):
    """A deed. Only one on a sheet of their own has its revision and order."""

    at: int
    title: Text
    by_them: bool = True
    revision: Revision | None = None
    order: Order | None = None


class Played(Frozen, frozen=True):
    at: int
    view: PlayView
    macros: list[Entry]
    """Their own, that it keeps."""


class Made(Frozen, frozen=True):
    """A table or deck of theirs. One that is not in use is kept for an undo."""

    what: Table | Deck
    in_use: bool


class Authored(Frozen, frozen=True):
    """A game file that they added."""

    key: str
    text: str
    in_use: bool


class Shelved(Frozen, frozen=True):
    """A monster or an item that they saved. A deleted one is kept for an undo."""

    shelf: str
    what: Sheet


Item: TypeAlias = Shelved | Sheet | Journalled | Record | Played | Made | Authored
"""A blind roll has no results or draws."""
Piece: TypeAlias = Standing | list[Item]


async def guilds_of(services: Services, user: int) -> list[int]:
    """Where they have anything, once the rolls that wait to be logged are in."""
    if not await services.log.flush():
        raise Refusal("I can't reach all of your data just now. Try again in a minute.")
    return await personal.guilds_of(services.database, user)


async def context_for(services: Services, reader: Reader, user: int) -> Context:
    """With no GMs, since being one does not make other people's secrets the user's data."""
    caller = Caller(reader.guild, 0, 0, user, "")
    return Context(services, caller, reader, Settings({}, {}, {}), await games.catalogue(reader))


def fighters_of(fight: Fight, user: int, owned: Collection[int]) -> list[Fighter]:
    return [each for each in fight.fighters if each.user == user or each.sheet in owned]


async def gather(services: Services, user: int) -> AsyncIterator[tuple[int, Piece]]:
    """Each piece with its guild. A list holds items of one kind, and each kind comes in one run."""
    for guild in await guilds_of(services, user):
        context = await context_for(services, services.database.read(guild), user)
        owned = await sheets.owned_by(context.reader, user)
        yield guild, await _standing(context.reader, user, {sheet.id for sheet in owned})
        for kind in (
            _sheets(context, owned),
            _journal(context, owned),
            _rolls(context),
            _plays(context),
            _tables(context),
            _games(context),
            _shelved(context),
        ):
            async for items in kind:
                if items:
                    yield guild, items


async def _standing(reader: Reader, user: int, owned: set[int]) -> Standing:
    chosen = await settings.load(reader)
    fighting = []
    for channel in await personal.fight_channels(reader):
        if fight := await fights.get(reader, channel):
            started, own = fight.user == user, fighters_of(fight, user, owned)
            fighting += [(channel, fight if started else None, own)] if started or own else []
    return Standing(
        await personal.playing(reader, user),
        list((await macros.of(reader, user)).values()),
        [channel for channel, gms in chosen.gms.items() if Gm(user, False) in gms],
        chosen.values if reader.guild == -user else {},
        await personal.setting_edits(reader, user),
        await sheets.headings(reader, await claims.of(reader, user)),
        fighting,
        await panels.of_user(reader, user),
        (await pings.of(reader, [user]))[user],
        await prefixes.of(reader, user),
    )


async def _sheets(context: Context, owned: list[Sheet]) -> AsyncIterator[list[Item]]:
    for heading in owned:
        if packed := await personal.packed_entries(context.reader, context.caller.user, heading.id):
            yield [await workload.off_loop(partial(_sheet, heading, packed))]


def _sheet(heading: Sheet, packed: str) -> Sheet:
    return replace(heading, entries=tuple(entry.public for entry in _decode_entries(packed)))


async def _journal(context: Context, owned: list[Sheet]) -> AsyncIterator[list[Item]]:
    for sheet in owned:
        async for page in personal.journal(context.reader, context.caller.user, sheet.id):
            yield await workload.off_loop(partial(_journalled, page))
    async for deeds in personal.deeds_on_others(context.reader, context.caller.user):
        yield [Journalled(at, title) for at, title in deeds]


def _journalled(page: list[Any]) -> list[Item]:
    found: list[Item] = []
    for at, title, by_them, data, asked in page:
        revision, order = _decode_revision(data), _ORDER.decode(asked) if asked else None
        edits = (Edit(_public(each.before), _public(each.after)) for each in revision.edits)
        if isinstance(order, Changes):
            order = Changes(tuple(map(_public_change, order.given)))
        revision = replace(revision, edits=tuple(edits))
        found.append(Journalled(at, read_title(title), bool(by_them), revision, order))
    return found


def _public(entry: Entry | None) -> Entry | None:
    return entry and entry.public


def _public_change(change: Change) -> Change:
    if isinstance(change, Put):
        return replace(change, entry=change.entry.public, base=_public(change.base))
    return replace(change, entry=change.entry.public) if isinstance(change, Append) else change


async def _rolls(context: Context) -> AsyncIterator[list[Item]]:
    # Outside a server everyone is a GM, which holds only in their own DMs.
    public = context.alone and context.caller.guild != -context.caller.user
    async for page in personal.packed_rolls(context.reader, context.caller.user):
        records, read = await workload.off_loop(partial(_unpacked, page))
        hidden = await audience.hidden_among(context, read, public=public)
        yield await workload.off_loop(partial(_as_seen, records, hidden))


def _unpacked(page: list[bytes]) -> tuple[list[Record], set[int]]:
    """The records, and the sheets that they read."""
    records = [rolls.decode(data) for data in page]
    return records, audience.sheets_in(each for record in records for each in record.results)


def _as_seen(records: list[Record], hidden: frozenset[int]) -> list[Item]:
    return [
        replace(each, results=(), thrown=(), draws=())
        if each.secret and each.to == "blind"
        else each
        for each in (audience.veiled_record(record, hidden) for record in records)
    ]


async def _tables(context: Context) -> AsyncIterator[list[Item]]:
    for kind, decode in (("table", tables.decode_table), ("deck", tables.decode_deck)):
        async for page in personal.packed_tables(context.reader, context.caller.user, kind):
            yield [Made(decode(data), bool(in_use)) for in_use, data in page if data]


async def _games(context: Context) -> AsyncIterator[list[Item]]:
    columns = "key, text, NOT retired"
    async for page in paging.pages(context.reader, paging.GAMES, context.caller.user, columns):
        yield [Authored(key, text, bool(in_use)) for key, text, in_use in page]


async def _shelved(context: Context) -> AsyncIterator[list[Item]]:
    columns = f"shelf, {library.HEADING}, entries"
    async for page in paging.pages(context.reader, paging.LIBRARY, context.caller.user, columns):
        yield [Shelved(shelf, library.unpacked(row)) for shelf, *row in page]


async def _plays(context: Context) -> AsyncIterator[list[Item]]:
    user = context.caller.user
    async for page in paging.every_page(context.reader, paging.PLAYS):
        found: list[Item] = []
        for _, at, data in page:
            play = decode_play(data) if str(user) in data else None
            if play and (play.starter == user or not play.private):
                kept = list(play.macros.values()) if play.starter == user else []
                found.append(
                    Played(at, await procedure_view.view(context, play, public=True), kept)
                )
                await asyncio.sleep(0)
        yield found
