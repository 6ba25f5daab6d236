"""Who changed which sheet, when, and from what to what."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Text
from bot.rules.orders import Order
from bot.rules.replay import Event
from bot.sheets.changing.changes import Revision
from bot.sheets.sheet import Address
from bot.store.engine.connection import Statements
from bot.store.engine.database import Reader, Writer

NOBODY = 0
"""Who did what the rules do by themselves."""
VERSIONED = ("table", "deck", "game", "bestiary", "armoury")
"""What is kept in versions, which a `SettingEdit` names by id."""
MOST_SINCE = 1_000
"""How many of a sheet's later deeds are looked through."""
MOST_BYTES = 2_000_000
"""Of one sheet's journal. Its oldest deeds make way."""
_LEAST_BYTES = 400
_MOST_SETTINGS = 200
_PRUNED_AT_ONCE = 200
_LIGHT_LETTERS = 500_000
"""Of JSON, which take a few milliseconds to read."""
_COLUMNS = "id, user, at, title, undoes, redoes, undone, play, is_cost, pruned, setting"
_STANDING = (
    "SELECT id FROM deeds WHERE guild = :guild AND user = :user AND NOT undone "
    "AND undoes IS NULL ORDER BY id DESC LIMIT :limit"
)
_REVISION = msgspec.json.Decoder(Revision)
_TITLE: msgspec.json.Decoder[Text] = msgspec.json.Decoder(Text)
_ORDER: msgspec.json.Decoder[Order] = msgspec.json.Decoder(Order)


class SettingEdit(Frozen, frozen=True):
    """A change to something that is on no sheet. None is "not set"."""

    of: Literal[
        "setting",
        "gm",
        "role",
        "macro",
        "table",
        "deck",
        "party",
        "clock",
        "game",
        "bestiary",
        "armoury",
        "mute",
        "prefix",
    ]
    place: int
    """A channel or campaign, or the user whose own it is. 0 is the whole server."""
    key: str
    before: str | None = None
    """For a table, deck or game, this and `after` are the ids of its stored versions."""
    after: str | None = None


class Deed(Frozen, frozen=True):
    """One command or click. An undo or a redo is one too, with the title of what it switched."""

    id: int
    user: int
    at: int
    title: Text
    revisions: tuple[Revision, ...]
    undoes: int | None = None
    redoes: bool = False
    undone: int = 0
    """The undo that holds it off."""
    play: int = 0
    is_cost: bool = False
    pruned: bool = False
    setting: SettingEdit | None = None

    @property
    def stands(self) -> bool:
        return self.undoes is None and not self.undone


def made_by(deeds: list[Deed]) -> set[Address]:
    """The entries that one sheet's standing deeds began, or that now have another's name."""
    made = {at for deed in deeds for at in deed.revisions[0].renumbered}
    standing = [deed.revisions[0] for deed in deeds if deed.stands]
    # An older deed that has since been switched, and not switched back, counts as well.
    switches = Counter(deed.undoes for deed in deeds)
    ids = {deed.id for deed in deeds}
    standing += [
        deed.revisions[0]
        for deed in deeds
        if deed.undoes and deed.undoes not in ids and switches[deed.undoes] % 2
    ]
    return made | {
        edit.entry.address for each in standing for edit in each.edits if not edit.before
    }


def stored_title(title: Text) -> str:
    """A title as its column holds it."""
    return msgspec.json.encode(title).decode()


def read_title(stored: str) -> Text:
    return _TITLE.decode(stored)


def _json(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def record(
    statements: Statements,
    deed: Deed,
    orders: Sequence[Order | None] = (),
    switched: Sequence[int] = (),
) -> int:
    """Store a new deed with each revision's order, or an undo with the deeds that it switched."""
    id = statements.insert(
        "INSERT INTO deeds VALUES (NULL, :guild, :user, :at, :title, :undoes, 0, :play, :is_cost, "
        ":redoes, :reaches, :setting, 0)",
        **msgspec.structs.asdict(deed)
        | {"at": int(time.time()), "setting": _json(deed.setting)}
        | {"title": stored_title(deed.title), "reaches": min(switched, default=0)},
    )
    for revision, order in zip(deed.revisions, orders or [None] * len(deed.revisions), strict=True):
        _add_revision(statements, id, revision, order)
    if switched:
        statements.many(
            "UPDATE deeds SET undone = ? WHERE id = ?",
            [(0 if deed.redoes else id, each) for each in switched],
        )
    if deed.setting:
        statements.execute(
            "DELETE FROM deeds WHERE id IN (SELECT id FROM deeds WHERE guild = :guild AND "
            "user = :user AND setting IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET :kept)",
            user=deed.user,
            kept=_MOST_SETTINGS,
        )
    return id


def _add_revision(
    statements: Statements, deed: int, revision: Revision, order: Order | None
) -> None:
    data, asked = msgspec.json.encode(revision), _json(order)
    size = max(_LEAST_BYTES, len(data) + len(asked or ""))
    ((total,),) = statements.execute(
        "INSERT INTO revisions VALUES (:deed, :sheet, :guild, :data, :asked, :size + coalesce(("
        "SELECT total FROM revisions WHERE sheet = :sheet ORDER BY deed DESC LIMIT 1), 0)) "
        "RETURNING total",
        deed=deed,
        sheet=revision.sheet,
        data=data.decode(),
        asked=asked,
        size=size,
    )
    if total > MOST_BYTES:
        oldest = (
            "SELECT deed FROM (SELECT deed, total FROM revisions WHERE sheet = :sheet "
            "ORDER BY deed LIMIT :most) WHERE total < :cut"
        )
        values = {"sheet": revision.sheet, "cut": total - MOST_BYTES}
        values["most"] = min(_PRUNED_AT_ONCE, 2 + size // _LEAST_BYTES)
        statements.execute(f"UPDATE deeds SET pruned = 1 WHERE id IN ({oldest})", **values)
        statements.execute(
            f"DELETE FROM revisions WHERE sheet = :sheet AND deed IN ({oldest})", **values
        )


async def _deeds(reader: Reader, where: str, *, join: str = "JOIN", **values: Any) -> list[Deed]:
    """Read the deeds that meet a condition, newest first."""
    rows = await reader.rows(
        f"SELECT {_COLUMNS}, data FROM deeds {join} revisions ON deed = id "
        f"WHERE deeds.guild = :guild AND {where} ORDER BY id DESC, revisions.rowid",
        **values,
    )
    letters = sum(len(row[-1] or "") for row in rows)
    return await workload.off_loop(lambda: _read_deeds(rows), when=letters > _LIGHT_LETTERS)


def _read_deeds(rows: list[Any]) -> list[Deed]:
    revisions: dict[Any, list[Revision]] = {}
    for *deed, data in rows:
        revisions.setdefault(tuple(deed), []).extend([_REVISION.decode(data)] if data else [])
    return [_deed(row, tuple(found)) for row, found in revisions.items()]


def _deed(row: Any, revisions: tuple[Revision, ...] = ()) -> Deed:
    id, user, at, title, undoes, redoes, undone, play, is_cost, pruned, setting = row
    edit = msgspec.json.decode(setting, type=SettingEdit) if setting else None
    flags = bool(redoes), undone, play, bool(is_cost), bool(pruned)
    return Deed(id, user, at, read_title(title), revisions, undoes, *flags, edit)


async def get(reader: Reader, id: int) -> Deed | None:
    return next(iter(await _deeds(reader, "id = :id", join="LEFT JOIN", id=id)), None)


async def link(writer: Writer, id: int, play: int, *, is_cost: bool) -> None:
    """Make a deed part of a procedure."""
    sql = "UPDATE deeds SET play = :play, is_cost = :is_cost WHERE id = :id"
    await writer.execute(sql, id=id, play=play, is_cost=is_cost)


async def briefly(reader: Reader, id: int) -> Deed | None:
    """Read a deed with only its first two revisions."""
    first = "SELECT sheet FROM revisions WHERE deed = :id ORDER BY rowid LIMIT 2"
    where = f"id = :id AND (sheet IS NULL OR sheet IN ({first}))"
    return next(iter(await _deeds(reader, where, join="LEFT JOIN", id=id)), None)


async def of_play(reader: Reader, play: int) -> list[Deed]:
    """A procedure's own deeds, oldest first, without their revisions."""
    rows = await reader.rows(
        f"SELECT {_COLUMNS} FROM deeds INDEXED BY deeds_by_play WHERE play > 0 AND play = :play "
        "AND guild = :guild AND undoes IS NULL ORDER BY id",
        play=play,
    )
    return [_deed(row) for row in rows]


async def standing_ids(reader: Reader, user: int, limit: int) -> list[int]:
    """A user's latest deeds that could still be undone, newest first."""
    return [id for (id,) in await reader.rows(_STANDING, user=user, limit=limit)]


async def overwriting(reader: Reader, id: int, edit: SettingEdit) -> Deed | None:
    """The latest standing deed after this one that changed the same setting."""
    rows = await reader.rows(
        f"SELECT {_COLUMNS} FROM deeds INDEXED BY deeds_by_setting WHERE guild = :guild "
        "AND setting IS NOT NULL AND id > :id AND NOT undone AND undoes IS NULL "
        "AND json_extract(setting, '$.of', '$.place', '$.key') = json_array(:of, :place, :key) "
        "ORDER BY id DESC LIMIT 1",
        id=id,
        **msgspec.structs.asdict(edit),
    )
    return _deed(rows[0]) if rows else None


async def of_sheet(
    reader: Reader,
    sheet: int,
    *,
    after: int = 0,
    limit: int = MOST_SINCE,
    skip: int = 0,
    holding: str = "",
) -> list[Deed]:
    """A sheet's deeds, newest first, with only that sheet's revisions.

    `holding` is a text that the revisions' JSON must contain.
    """
    latest = (
        "SELECT deed FROM revisions WHERE sheet = :sheet AND deed > :after "
        "AND instr(data, :holding) ORDER BY deed DESC LIMIT :limit OFFSET :skip"
    )
    where = f"sheet = :sheet AND deed IN ({latest})"
    values = {"sheet": sheet, "after": after, "limit": limit, "skip": skip, "holding": holding}
    return await _deeds(reader, where, join="JOIN", **values)


async def events(reader: Reader, sheet: int, since: int) -> list[Event] | None:
    """A sheet's journal from a deed on, and from before whatever the undos in it switched.

    None if that is too much to carry out again.
    """
    rows = await reader.rows(
        "SELECT id, reaches FROM revisions CROSS JOIN deeds ON deed = id WHERE sheet = :sheet "
        "ORDER BY deed DESC LIMIT :most",
        sheet=sheet,
        most=MOST_SINCE + 1,
    )
    for id, reaches in rows:
        if id >= since and reaches:
            since = min(since, reaches)
    if len(rows) > MOST_SINCE and rows[-1][0] >= since:
        return None
    rows = await reader.rows(
        "SELECT id, data, asked, NOT undone, undoes IS NOT NULL FROM revisions "
        "CROSS JOIN deeds ON deed = id WHERE sheet = :sheet AND deed >= :since ORDER BY deed",
        sheet=sheet,
        since=since,
    )
    letters = sum(len(data) + len(asked or "") for _, data, asked, *_ in rows)
    return await workload.off_loop(lambda: _read_events(rows), when=letters > _LIGHT_LETTERS)


def _read_events(rows: list[Any]) -> list[Event]:
    return [
        Event(id, _REVISION.decode(data), asked and _ORDER.decode(asked), bool(stands), bool(undo))
        for id, data, asked, stands, undo in rows
    ]


async def latest_among(reader: Reader, sheets: list[int]) -> int:
    """The id of the last deed on any of these sheets, or 0."""
    sql = "SELECT max((SELECT max(deed) FROM revisions WHERE sheet = value)) FROM json_each(:ids)"
    return (await reader.rows(sql, ids=_json(sheets)))[0][0] or 0


async def effect_orders(reader: Reader, sheets: list[int], after: int) -> list[tuple[int, Order]]:
    """Users' standing orders since a deed that may concern an effect, each with its sheet."""
    rows = await reader.rows(
        "SELECT sheet, asked FROM revisions CROSS JOIN deeds ON deed = id "
        "WHERE sheet IN (SELECT value FROM json_each(:sheets)) AND deed > :after "
        "AND deeds.guild = :guild AND user != :nobody AND NOT undone AND undoes IS NULL "
        "AND asked LIKE '%effect\"%' ORDER BY deed DESC LIMIT :most",
        sheets=_json(sheets),
        after=after,
        nobody=NOBODY,
        most=MOST_SINCE,
    )
    return [(sheet, _ORDER.decode(asked)) for sheet, asked in rows]


async def orders_of(reader: Reader, deed: int) -> dict[int, Order]:
    """By sheet."""
    sql = "SELECT sheet, asked FROM revisions WHERE deed = :deed AND asked IS NOT NULL"
    return {sheet: _ORDER.decode(asked) for sheet, asked in await reader.rows(sql, deed=deed)}


async def latest_id(reader: Reader, sheet: int) -> int:
    """The id of the sheet's last deed, or 0."""
    rows = await reader.rows("SELECT max(deed) FROM revisions WHERE sheet = :sheet", sheet=sheet)
    return rows[0][0] or 0
