"""Making and changing sheets: each deed is one transaction, and is journalled."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import finding, rights
from bot.play.context import Context, Transaction
from bot.play.rolls.effort import Together
from bot.rules.orders import Changes, Order, is_heavy
from bot.sheets import limits
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Relabel, Revision, creation
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import claims, journal, sheets
from bot.store.engine.connection import Statements
from bot.store.journal import Deed, SettingEdit

Changed = tuple[Character, Revision]


class Done(Frozen, frozen=True):
    """A deed, with each character as it left them. Its id is 0 if nothing was journalled."""

    id: int
    title: Text
    changed: tuple[Changed, ...]

    @property
    def has_secrets(self) -> bool:
        return any(character.sheet.hidden for character, _ in self.changed)


class Source(Frozen, frozen=True):
    """What sets a deed apart from an ordinary one by its user."""

    by_the_rules: bool = False
    """It happens whoever acts, as when an effect runs out."""
    unchecked: frozenset[int] = frozenset()
    """Sheets that the user need not control."""
    exact: bool = False
    """It cannot be carried out again on another past, so an undo must leave its entries alone."""


_USER = Source()


async def change(
    context: Context,
    title: Text,
    ids: Iterable[int],
    order_for: Callable[[Character], Order],
    source: Source = _USER,
) -> Done:
    """Carry out an order on each sheet, and journal them as one deed.

    `order_for` sees each sheet as it is inside the transaction, so no other change is lost. An
    order that changes nothing is journalled too: it may do something once an earlier one is undone.
    """
    async with context.transaction() as inside:
        befores, together = [], Together()
        for id in ids:
            unchecked = source.by_the_rules or id in source.unchecked
            before = await finding.load(inside, id, "target" if unchecked else "change")
            befores.append(together.add(before))
        orders = [order_for(before) for before in befores]
        changed = [await _work_out(inside, *each) for each in zip(befores, orders, strict=True)]
        if not changed or (source.exact and not any(revision.edits for _, revision in changed)):
            return Done(0, title, tuple(changed))
        user = journal.NOBODY if source.by_the_rules else context.caller.user
        deed = Deed(0, user, 0, title, ())
        return await save(inside, deed, befores, changed, () if source.exact else orders)


async def _work_out(context: Context, who: Character, order: Order) -> Changed:
    try:
        return await workload.off_loop(
            lambda: apply(who, order.changes(who)), when=who.is_heavy or is_heavy(order)
        )
    except Refusal as refusal:
        raise rights.veiled(context, who.sheet, refusal) from None


async def commit(
    context: Context, title: Text, proposed: Sequence[Change], source: Source = _USER
) -> Done:
    """Apply changes that were worked out beforehand, as one deed."""
    by_sheet: dict[int, list[Change]] = {}
    for each in proposed:
        by_sheet.setdefault(each.sheet, []).append(each)
    if any(isinstance(each, Relabel) for each in proposed):
        source = replace(source, exact=True)
    return await change(context, title, by_sheet, lambda who: Changes((*by_sheet[who.id],)), source)


async def restore(context: Context, id: int) -> Done:
    """Bring back a sheet that was deleted, or that someone else gave away."""
    user = context.caller.user
    async with context.transaction() as inside:
        taken = id in await claims.of(inside.reader, user)
        before = await controlled(inside, id, taken)
        changes = [Relabel(id, "deleted", False), *[Relabel(id, "owner", user)] * taken]
        deed = Deed(0, user, 0, msg("Take back" if taken else "Restore"), ())
        return await save(inside, deed, [before], [apply(before, changes)])


async def create(context: Context, title: Text, new: Sequence[Sheet]) -> Done:
    """Store new sheets as the user's. Each must have been through `apply`, which checks it.

    A lone player character becomes the one that they use here, unless one of theirs was put in the
    party: the new one may be a pet.
    """
    caller = context.caller
    async with context.transaction() as inside:
        room = _Room(await sheets.owned_by(inside.reader, caller.user))
        new = [
            replace(each, owner=caller.user, home=context.campaign, hidden=each.npc) for each in new
        ]
        for sheet in new:
            check_name(sheet.name)
            room.take(sheet)

        def store(statements: Statements) -> tuple[list[Sheet], int]:
            stored = [sheets.insert(statements, sheet) for sheet in new]
            deed = Deed(0, caller.user, 0, title, tuple(map(creation, stored)))
            return stored, journal.record(statements, deed)

        stored, id = await inside.writer.at_once(store)
        if len(stored) == 1 and not stored[0].npc and not await seating.has_member(inside):
            await seating.choose(inside, stored[0])
    return Done(
        id, title, tuple((context.games.character(each), creation(each)) for each in stored)
    )


async def require_room(context: Context, sheet: Sheet) -> None:
    """Refuse now what `create` would refuse later."""
    _Room(await sheets.owned_by(context.reader, context.caller.user)).take(sheet)


async def controlled(context: Context, id: int, allowed: bool = False) -> Character:
    """Load a sheet, deleted or not. Unless `allowed`, the user must control it."""
    character = await sheets.get(context.reader, id)
    if character is None:
        raise Refusal("That character is gone for good.")
    if not allowed:
        await rights.require_control(context, character.sheet)
    return character


async def save(
    context: Transaction,
    deed: Deed,
    befores: Sequence[Character],
    changed: Sequence[Changed],
    orders: Sequence[Order | None] = (),
    switched: Sequence[int] = (),
    *,
    reclaimable: bool | None = None,
) -> Done:
    """Store the sheets as they now are, and journal the deed.

    Whoever loses a sheet by another's deed may take it back, unless it returns to someone from
    whom it was taken. `reclaimable` overrides whether it counts as another's deed.
    """
    pairs = [(old.sheet, new.sheet) for old, (new, _) in zip(befores, changed, strict=True)]
    await _require_room_for(context, pairs)
    deed = replace(deed, revisions=tuple(revision for _, revision in changed))

    def store(statements: Statements) -> int:
        for before, (after, revision) in zip(befores, changed, strict=True):
            if revision.edits:
                sheets.update(statements, before.sheet, after)
        return journal.record(statements, deed, orders, switched)

    id = await context.writer.at_once(store)
    for after, _ in changed:
        sheets.keep_worked_out(after)
    for old, new in pairs:
        if old.owner != new.owner:
            returned = await claims.settle(context.writer, new.owner, new.id)
            if not returned and (old.owner != deed.user if reclaimable is None else reclaimable):
                await claims.add(context.writer, old.owner, old.id, id)
        if new.deleted and not old.deleted:
            await sheets.trim_deleted(context.writer, new, limits.MAX_DELETED_A_PLAYER)
    return Done(id, deed.title, tuple(changed))


async def record_setting(context: Transaction, title: Text, edit: SettingEdit) -> Done:
    """Journal a change to set-up or a macro, which the caller has made."""
    deed = Deed(0, context.caller.user, 0, title, (), setting=edit)
    return Done(await context.writer.at_once(partial(journal.record, deed=deed)), title, ())


async def _require_room_for(context: Context, pairs: list[tuple[Sheet, Sheet]]) -> None:
    rooms: dict[int, _Room] = {}
    for old, new in pairs:
        if new.owner == journal.NOBODY:
            raise Refusal("Its earlier owner has had their data deleted, so it cannot go back.")
        if not new.deleted and (old.deleted, old.name, old.owner) != (False, new.name, new.owner):
            if new.owner not in rooms:
                owned = await sheets.owned_by(context.reader, new.owner)
                changing = {sheet.id for sheet, _ in pairs}
                rooms[new.owner] = _Room(each for each in owned if each.id not in changing)
            rooms[new.owner].take(new)


class _Room:
    """Checks one person's sheets against their limits, and for names used twice.

    NPCs and player characters count apart, so that a refusal gives no hidden NPC away.
    """

    def __init__(self, owned: Iterable[Sheet]) -> None:
        self._names: dict[bool, set[tuple[str, int]]] = {False: set(), True: set()}
        for sheet in owned:
            if not sheet.deleted:
                self._names[sheet.npc].add(self._name(sheet))

    def _name(self, sheet: Sheet) -> tuple[str, int]:
        return name_key(sheet.name), sheet.home * sheet.npc

    def take(self, sheet: Sheet) -> None:
        names = self._names[sheet.npc]
        most = limits.MAX_NPCS_A_PLAYER if sheet.npc else limits.MAX_SHEETS_A_PLAYER
        if len(names) >= most:
            raise Refusal(
                "One person can keep {most} NPCs in a server. Delete some first."
                if sheet.npc
                else "One person can keep {most} characters in a server. Delete some first.",
                most=most,
            )
        if self._name(sheet) in names:
            raise Refusal(
                "There is already a character called {who} with the same owner. Choose another "
                "name, or rename that one with `/sheet rename`.",
                who=sheet.name,
            )
        names.add(self._name(sheet))
