"""The items that a GM has saved, and how their numbers reach sheets."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.message import Message, msg
from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.campaign.library import shelves
from bot.play.campaign.library.shelves import Kept
from bot.play.characters import ledger
from bot.play.characters.ledger import Source
from bot.play.context import Context
from bot.rules.game import Game
from bot.rules.gear import Unanswered
from bot.rules.orders import SetItem
from bot.sheets.as_typed import belongings
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.files.armoury import on_its_own, read_items, write_items
from bot.sheets.files.importing import Hints, Imported
from bot.sheets.sheet import Entry, Sheet
from bot.store.campaign import library

_CHANGING = msg("Changing the armoury")


async def usual_game(context: Context) -> Game | None:
    """The channel's game, or else the one that the whole party plays."""
    played = set() if context.game else {each.game for each in await seating.party(context)}
    return context.games[played.pop()] if len(played) == 1 else context.game


def _game(context: Context, usual: Game | None, typed: str) -> Game:
    if game := context.games.called(typed) if typed else usual:
        return game
    raise Refusal("Say which `game` that is for, or give this channel one with `/setup game`.")


async def save(context: Context, name: str, properties: str, note: str | None, game: str) -> Kept:
    """Save an item. What is not typed stays as the armoury has it."""
    context.require_gm(_CHANGING)
    rules = _game(context, await usual_game(context), game)
    async with context.transaction() as inside:
        blank = rules.character(Sheet(name, rules.key))
        old = _of_game(await _called(inside, [name]), rules.key)
        (put,) = belongings.item(blank, name, "1", properties, note, old)
        assert isinstance(put, Put)
        return await shelves.save(inside, "armoury", [on_its_own(put.entry, rules)])


async def remove(context: Context, name: str) -> Kept:
    context.require_gm(_CHANGING)
    return await shelves.remove(context, "armoury", name)


async def import_file(
    context: Context, filename: str, data: bytes, hints: Hints
) -> tuple[Kept, Imported]:
    context.require_gm(_CHANGING)
    usual = context.games.called(hints.game) if hints.game else await usual_game(context)
    job = partial(read_items, data, filename, partial(_game, context, usual), hints)
    imported = await workload.off_loop(job)
    return await shelves.save(context, "armoury", imported.sheets), imported


async def export(context: Context, game: str) -> bytes:
    """Of namesakes, it holds the one that this table uses."""
    found = await shelves.search(context, "armoury", game=game and context.games.called(game).key)
    if not found:
        raise Refusal("The armoury is empty. The GM fills it with `/armoury save` or `import`.")
    used = {
        (it.game, strict_key(it.name)): it for it in shelves.nearest_first(context, found)[::-1]
    }
    ids = {each.id for each in used.values()}
    saved = await library.whole(context.reader, [each for each in found if each.id in ids])
    return await workload.off_loop(partial(write_items, saved))


async def _called(context: Context, names: Iterable[str]) -> list[Sheet]:
    found = await library.called(context.reader, "armoury", names)
    return await library.whole(context.reader, shelves.nearest_first(context, found))


def _of_game(saved: Iterable[Sheet], game: str) -> tuple[Entry, ...]:
    """The first of each name."""
    items = [each.entries[0] for each in saved if each.game == game]
    return tuple({each.address: each for each in reversed(items)}.values())


async def game_of(context: Context, who: Sheet) -> str:
    """The game whose items suit a sheet. A stash has none of its own."""
    usual = await usual_game(context) if who.is_stash else None
    return usual.key if usual else who.game


async def orders(
    context: Context,
    name: str,
    count: str | None = None,
    properties: str | None = None,
    note: str | None = None,
) -> Callable[[Character], SetItem]:
    """What `/item` orders for each sheet. The order keeps its own copy of any saved item."""
    listed = belongings.item_names(context.games.freeform.character(Sheet("", "")), name)
    saved = await _called(context, [*listed, *(belongings.split_count(it)[0] for it in listed)])
    usual = await usual_game(context) if saved else None

    def order_for(who: Character) -> SetItem:
        first, *others = belongings.item_names(who, name)
        game = usual.key if usual and who.sheet.is_stash else who.sheet.game
        return SetItem(first, count, properties, note, tuple(others), _of_game(saved, game))

    return order_for


async def answer(context: Context, lack: Unanswered) -> Message | None:
    """Give an item the property that the rules need, if its saved namesake has it, and say so."""
    who, item, key = lack.who, lack.item, lack.key
    for saved in _of_game(await _called(context, [item.name]), who.sheet.game):
        if who.id > 0 and saved.address == item.address and key in saved.data:
            filled = replace(item, data={**item.data, key: saved.data[key]})
            change = Put(who.id, filled, base=item)
            await ledger.commit(context, msg("Armoury"), [change], Source(by_the_rules=True))
            value = f"{key} {saved.data[key]}"
            return msg("-# {item} has {value:code}, from the armoury.", item=item, value=value)
    return None
