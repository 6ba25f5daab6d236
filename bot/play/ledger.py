"""Making, changing and un-changing sheets: each deed is one transaction, and is journalled."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from bot.dice.names import name_key
from bot.dice.tree import Frozen
from bot.games.registry import character_of
from bot.markup import code, escape
from bot.play import characters
from bot.play.table import Table, Transaction
from bot.refusal import Refusal
from bot.sheets import changes, limits
from bot.sheets.changes import Change, Revision
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.sheets.validation import check_name
from bot.store import journal, sheets
from bot.store.journal import MOST_SINCE, Deed


class Done(Frozen, frozen=True):
    """A deed, with each character as it left them. Its id is 0 if nothing came of it."""

    id: int
    title: str
    changed: tuple[tuple[Character, Revision], ...]

    @property
    def has_secrets(self) -> bool:
        return any(character.sheet.hidden for character, _ in self.changed)


async def change(
    table: Table,
    title: str,
    ids: Iterable[int],
    propose: Callable[[Character], Iterable[Change]],
    *,
    by_the_rules: bool = False,
) -> Done:
    """`propose` sees each sheet as it is inside the transaction, so no other change is lost.

    `by_the_rules` is for what happens to a sheet whoever acts, such as an effect running out.
    """
    async with table.transaction() as inside:
        changed = []
        for id in ids:
            before = await characters.load(inside, id, "target" if by_the_rules else "change")
            changed.append(await _store(inside, before, *changes.apply(before, propose(before))))
        return await _record(inside, title, changed, by_the_rules)


async def commit(table: Table, title: str, proposed: Sequence[Change]) -> Done:
    ids = dict.fromkeys(each.sheet for each in proposed)
    return await change(table, title, ids, lambda who: [c for c in proposed if c.sheet == who.id])


async def restore(table: Table, id: int) -> Done:
    async with table.transaction() as inside:
        before = await controlled(inside, id)
        after = changes.apply(before, [changes.Relabel(id, "deleted", False)])
        return await _record(inside, "Restore", [await _store(inside, before, *after)])


async def create(table: Table, title: str, new: Sequence[Sheet]) -> Done:
    """Each sheet has been through `changes.apply`, which checks it. The user owns them.

    A lone player character becomes the one they use here.
    """
    seat = table.seat
    async with table.transaction() as inside:
        owned = list(await sheets.owned_by(inside.reader, seat.user))
        made = []
        for sheet in new:
            sheet = replace(sheet, owner=seat.user, home=seat.parent, hidden=sheet.npc)
            check_name(sheet.name)
            _check_room(sheet, owned)
            sheet = await sheets.insert(inside.writer, sheet)
            owned.append(sheet)
            made.append((character_of(sheet), changes.creation(sheet)))
        if len(made) == 1 and not sheet.npc:
            await sheets.play(inside.writer, seat.channel, seat.user, sheet.id)
        return await _record(inside, title, made)


async def require_room(table: Table, sheet: Sheet) -> None:
    """Refuse now what `create` would refuse later."""
    _check_room(sheet, await sheets.owned_by(table.reader, table.seat.user))


async def latest_of_user(table: Table) -> int:
    latest = await journal.latest_standing(table.reader, table.seat.user)
    if latest is None:
        raise Refusal("You have made no change here that could be undone.")
    if await journal.get(table.reader, latest) is None:
        raise Refusal(
            "Your last change was to a macro, which `/macro` can change back. To undo an earlier "
            "one, pick it in the `change` option."
        )
    return latest


async def undo(table: Table, id: int) -> Done:
    async with table.transaction() as inside:
        deed = await journal.get(inside.reader, id)
        if deed is None:
            raise Refusal("That change is no longer in the journal.")
        by_giver = deed.user == table.seat.user and await _is_untouched_gift(inside, deed)
        befores = [await controlled(inside, each.sheet, by_giver) for each in deed.revisions]
        if deed.undone:
            raise Refusal("That has already been undone.")
        for before, revision in zip(befores, deed.revisions, strict=True):
            await _require_unsuperseded(inside, deed, before, revision)
        changed = [
            await _store(inside, before, *changes.reverse(before, revision))
            for before, revision in zip(befores, deed.revisions, strict=True)
        ]
        revisions = tuple(revision for _, revision in changed)
        title = f"Undo: {deed.title}"
        undoing = await journal.record(inside.writer, table.seat.user, title, revisions, deed.id)
        return Done(undoing.id, title, tuple(changed))


async def _require_unsuperseded(
    table: Table, deed: Deed, character: Character, revision: Revision
) -> None:
    since = await journal.of_sheet(table.reader, character.id, after=deed.id, limit=MOST_SINCE)
    if len(since) == MOST_SINCE:
        raise Refusal(f"That is over {MOST_SINCE:,} changes ago, which is too far back to undo.")
    if revision.created and journal.standing(since):
        raise Refusal(
            f"That would delete {escape(character.name)}, who has been changed since. Pick one of "
            "those changes from `/sheet log`, or use `/sheet delete`."
        )
    # A closed wound's name goes to the next one, which is not what this deed touched.
    made_since = journal.made_by(since)
    for edit in revision.edits:
        if edit.after and edit.after.address in made_since:
            raise Refusal(
                f"{code(edit.after.name)} has gone and come back since, so that is past undoing."
            )


async def _is_untouched_gift(table: Table, deed: Deed) -> bool:
    """A sheet given to the wrong person can be taken back until anything else is done to it."""
    revision = deed.revisions[0]
    if deed.undoes or [edit.entry.address for edit in revision.edits] != [(changes.ABOUT, "owner")]:
        return False
    return (await journal.of_sheet(table.reader, revision.sheet, limit=1))[0].id == deed.id


async def controlled(table: Table, id: int, allowed: bool = False) -> Character:
    """Deleted or not."""
    character = await sheets.get(table.reader, id)
    if character is None:
        raise Refusal("That character is gone for good.")
    if not allowed:
        await characters.require_control(table, character.sheet)
    return character


async def _store(
    table: Transaction, before: Character, after: Character, revision: Revision
) -> tuple[Character, Revision]:
    old, new = before.sheet, after.sheet
    if new.owner == journal.NOBODY:
        raise Refusal("Its earlier owner has had their data deleted, so it cannot go back.")
    if not new.deleted and (old.deleted, old.name, old.owner) != (False, new.name, new.owner):
        _check_room(new, await sheets.owned_by(table.reader, new.owner))
    if revision.edits:
        await sheets.update(table.writer, old, after)
    return after, revision


async def _record(
    table: Transaction,
    title: str,
    changed: list[tuple[Character, Revision]],
    by_the_rules: bool = False,
) -> Done:
    revisions = tuple(revision for _, revision in changed if revision.edits or revision.created)
    if not revisions:
        return Done(0, title, tuple(changed))
    user = journal.NOBODY if by_the_rules else table.seat.user
    deed = await journal.record(table.writer, user, title, revisions)
    return Done(deed.id, title, tuple(changed))


def _check_room(sheet: Sheet, owned: list[Sheet]) -> None:
    """NPCs and player characters are counted apart, so that neither gives the other away."""
    alike = [s for s in owned if not s.deleted and s.id != sheet.id and s.npc == sheet.npc]
    most = limits.MAX_NPCS_A_PLAYER if sheet.npc else limits.MAX_SHEETS_A_PLAYER
    if len(alike) >= most:
        kind = "NPCs" if sheet.npc else "characters"
        raise Refusal(f"One person can keep {most} {kind} in a server. Delete some first.")
    key = name_key(sheet.name)
    if any(name_key(s.name) == key and (s.home == sheet.home or not s.npc) for s in alike):
        raise Refusal(
            f"There is already a character called {escape(sheet.name)} with the same owner. "
            "Choose another name, or rename that one with `/sheet rename`."
        )
