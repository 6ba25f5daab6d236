"""Who changed which sheet, when, and from what to what."""

import time
from typing import Any

import msgspec

from bot.dice.tree import Frozen
from bot.sheets.changes import Revision
from bot.sheets.sheet import Address
from bot.store.database import Reader, Writer

NOBODY = 0
"""Who did what the rules do by themselves."""
MOST_SINCE = 1_000
"""How many of a sheet's later deeds are looked through."""
_STANDING = (
    "SELECT id FROM deeds WHERE guild = :guild AND user = :user AND NOT undone "
    "AND undoes IS NULL ORDER BY id DESC LIMIT :limit"
)
_REVISION = msgspec.json.Decoder(Revision)


class Deed(Frozen, frozen=True):
    id: int
    user: int
    at: int
    title: str
    """Plain text."""
    revisions: tuple[Revision, ...]
    undoes: int | None = None
    undone: bool = False


def standing(deeds: list[Deed]) -> list[Revision]:
    """What is left of one sheet's deeds, given newest first, after those undone and done again."""
    in_force: dict[int, bool] = {}
    for deed in reversed(deeds):
        if deed.undoes is None or deed.undoes in in_force:
            in_force[deed.id] = deed.undoes is None or not in_force[deed.undoes]
    return [deed.revisions[0] for deed in deeds if in_force.get(deed.id) and not deed.undone]


def made_by(deeds: list[Deed]) -> set[Address]:
    """The entries that one sheet's standing deeds began."""
    return {
        edit.entry.address for each in standing(deeds) for edit in each.edits if not edit.before
    }


async def record(
    writer: Writer,
    user: int,
    title: str,
    revisions: tuple[Revision, ...],
    undoes: int | None = None,
) -> Deed:
    at = int(time.time())
    ((id,),) = await writer.execute(
        "INSERT INTO deeds VALUES (NULL, :guild, :user, :at, :title, :undoes, 0) RETURNING id",
        user=user,
        at=at,
        title=title,
        undoes=undoes,
    )
    await writer.many(
        "INSERT INTO revisions VALUES (?, ?, ?, ?)",
        [(id, each.sheet, writer.guild, msgspec.json.encode(each).decode()) for each in revisions],
    )
    if undoes:
        sql = "UPDATE deeds SET undone = 1 WHERE guild = :guild AND id = :id"
        await writer.execute(sql, id=undoes)
    return Deed(id, user, at, title, revisions, undoes)


async def _deeds(reader: Reader, where: str, **values: Any) -> list[Deed]:
    """Newest first."""
    rows = await reader.rows(
        "SELECT id, user, at, title, undoes, undone, data FROM deeds JOIN revisions ON deed = id "
        f"WHERE deeds.guild = :guild AND {where} ORDER BY id DESC, revisions.rowid",
        **values,
    )
    revisions: dict[Any, list[Revision]] = {}
    for *deed, data in rows:
        revisions.setdefault(tuple(deed), []).append(_REVISION.decode(data))
    return [
        Deed(id, user, at, title, tuple(found), undoes, bool(undone))
        for (id, user, at, title, undoes, undone), found in revisions.items()
    ]


async def get(reader: Reader, id: int) -> Deed | None:
    return next(iter(await _deeds(reader, "id = :id", id=id)), None)


async def latest_standing(reader: Reader, user: int) -> int | None:
    """A deed with no revisions counts too: it marks a change that the journal cannot undo."""
    rows = await reader.rows(_STANDING, user=user, limit=1)
    return rows[0][0] if rows else None


async def standing_by(reader: Reader, user: int, limit: int) -> list[Deed]:
    """A user's latest deeds that could still be undone."""
    return await _deeds(reader, f"id IN ({_STANDING})", user=user, limit=limit)


async def of_sheet(
    reader: Reader, sheet: int, *, after: int = 0, limit: int = -1, skip: int = 0
) -> list[Deed]:
    """With only that sheet's revisions."""
    latest = (
        "SELECT deed FROM revisions WHERE sheet = :sheet AND deed > :after "
        "ORDER BY deed DESC LIMIT :limit OFFSET :skip"
    )
    where = f"sheet = :sheet AND deed IN ({latest})"
    return await _deeds(reader, where, sheet=sheet, after=after, limit=limit, skip=skip)


async def latest_id(reader: Reader, sheet: int) -> int:
    """Of the sheet's last deed, or 0."""
    rows = await reader.rows("SELECT max(deed) FROM revisions WHERE sheet = :sheet", sheet=sheet)
    return rows[0][0] or 0
