"""Adding, replacing and removing tables and decks, in a way that can be undone."""

from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.names import name_key, strict_key
from bot.core.refusal import Refusal
from bot.play.characters import finding as characters
from bot.play.characters import ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.play.tables import finding
from bot.play.tables.finding import Available
from bot.rules.tables.decks import Deck
from bot.rules.tables.rolling import survey
from bot.rules.tables.table import Table
from bot.store import tables
from bot.store.journal import SettingEdit
from bot.store.tables import Heading, Kind

MAX_A_PLAYER = 100
MAX_A_SERVER = 500
"""Both are for tables, and again for decks."""
_TITLES = {"table": msg("Table"), "deck": msg("Deck")}


class Kept(Frozen, frozen=True):
    done: Done
    name: str
    replaced: bool = False
    warnings: tuple[Message, ...] = ()


async def available(context: Context) -> Available:
    """The tables that the user can roll as the character that they use here."""
    return await Available.to(context, await characters.active(context))


async def to_be_replaced(context: Context, kind: Kind, name: str) -> Heading | None:
    """What saving under this name would replace. Refuse a user who may not do that."""
    key = name_key(name)
    old = (await tables.in_use(context.reader, kind)).get(key)
    if old is None:
        if kind == "table" and context.gms and any(key in game.tables for game in context.games):
            context.require_gm(msg("Replacing a game's table"))
        return None
    if not finding.controls(context, old):
        raise Refusal(
            "{name:code} is {maker:user}'s, so only they or the GM of {home} can replace "
            "it. Choose another name.",
            name=old.name,
            maker=old.owner,
            home=context.place_name(old.home),
        )
    if strict_key(old.name) != strict_key(name):
        raise Refusal(
            "{name:code} could not be told from {other:code}. Choose another name, or use that "
            "one to replace it.",
            name=name,
            other=old.name,
        )
    return old


async def add_table(context: Context, table: Table) -> Kept:
    async with context.transaction() as inside:
        here = await available(inside)
        done, replaced = await save(inside, table)
        survey([table.name], {**here.known, name_key(table.name): table})
    return Kept(done, table.name, replaced, tuple(here.faults_of(table)))


async def save(context: Transaction, made: Table | Deck) -> tuple[Done, bool]:
    """Store it as the user's, and say whether it replaced another, whose GM it then keeps."""
    kind, caller = tables.kind_of(made), context.caller
    old = await to_be_replaced(context, kind, made.name)
    if old:
        await _retire(context, old)
    id = await tables.add(context.writer, made, caller.user, old.home if old else context.campaign)
    await _check_room(context, kind, caller.user)
    edit = SettingEdit(kind, 0, made.name, str(old.id) if old else None, str(id))
    return await ledger.record_setting(context, _TITLES[kind], edit), old is not None


async def remove_table(context: Context, name: str) -> Kept:
    async with context.transaction() as inside:
        here = await available(inside)
        old = here.called(name)
        if isinstance(old, Table):
            raise Refusal("{name:code} is part of a game, so it cannot be removed.", name=old.name)
        done = await _remove(inside, old)
        decks = await tables.in_use(inside.reader, "deck")
    callers = [
        each.name
        for each in (*here.known.values(), *decks.values())
        if here.may_read(each) and name_key(name) in map(name_key, each.calls)
    ]
    warning = msg("It is still named in {names:code and}.", names=callers[:10])
    return Kept(done, old.name, warnings=(warning,) if callers else ())


async def remove_deck(context: Context, name: str) -> Kept:
    async with context.transaction() as inside:
        old = await finding.deck_called(inside, name)
        return Kept(await _remove(inside, old), old.name)


async def _remove(context: Transaction, old: Heading) -> Done:
    finding.require_control(context, old)
    await _retire(context, old)
    edit = SettingEdit(old.kind, 0, old.name, str(old.id), None)
    return await ledger.record_setting(context, _TITLES[old.kind], edit)


async def _retire(context: Transaction, old: Heading) -> None:
    await tables.retire(context.writer, old)
    await tables.prune(context.writer, old.owner, old.kind)


async def _check_room(context: Context, kind: Kind, owner: int) -> None:
    owners = [each.owner for each in (await tables.in_use(context.reader, kind)).values()]
    if len(owners) > MAX_A_SERVER or owners.count(owner) > MAX_A_PLAYER:
        raise Refusal(
            "One person can keep {own} tables here, and a server {most}. Remove some first."
            if kind == "table"
            else "One person can keep {own} decks here, and a server {most}. Remove some first.",
            own=MAX_A_PLAYER,
            most=MAX_A_SERVER,
        )


async def current(context: Context, kind: Kind, name: str) -> str | None:
    """The version in use, as a `SettingEdit` names it."""
    found = (await tables.in_use(context.reader, kind)).get(name_key(name))
    return str(found.id) if found else None


async def switch(context: Transaction, edit: SettingEdit) -> None:
    """Put one version in place of another, for a user who has rights over both."""
    old, new = [
        await tables.heading(context.reader, int(id)) if id else None
        for id in (edit.before, edit.after)
    ]
    for each in filter(None, (old, new)):
        finding.require_control(context, each)
    if old:
        await tables.retire(context.writer, old)
    if new:
        await tables.bring_back(context.writer, new)
        await _check_room(context, new.kind, new.owner)
    if old:
        await tables.prune(context.writer, old.owner, old.kind)
