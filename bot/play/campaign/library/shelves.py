"""Finding, saving and removing monsters and items, as if what the user may not see were not there.

An edit's values list the ids of the stored versions, and its key names them.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import shorten
from bot.core.message import msg
from bot.core.names import may_mean, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.sheets.files.armoury import MAX_ITEMS
from bot.sheets.limits import MAX_NPCS_A_PLAYER
from bot.sheets.sheet import Sheet
from bot.store.campaign import library
from bot.store.campaign.library import Shelf
from bot.store.engine.connection import Statements
from bot.store.journal import SettingEdit

_TITLES = {"bestiary": msg("Bestiary"), "armoury": msg("Armoury")}
_MOST = {"bestiary": MAX_NPCS_A_PLAYER, "armoury": MAX_ITEMS}


class Kept(Frozen, frozen=True):
    done: Done
    new: Sequence[Sheet]
    old: Sequence[Sheet]
    """Those that were replaced or removed."""


def controls(context: Context, saved: Sheet) -> bool:
    return saved.owner == context.caller.user or context.is_gm_of(saved.home)


def _require_control(context: Context, found: Iterable[Sheet]) -> None:
    if not all(controls(context, each) for each in found):
        raise Refusal("Only whoever saved that, or the GM where it was saved, can change it.")


def nearest_first(context: Context, found: Iterable[Sheet]) -> list[Sheet]:
    """Those that the user sees: this table's, then their own, then this game's, then the newest."""
    user, game = context.caller.user, context.game and context.game.key
    return sorted(
        filter(context.may_see, found),
        key=lambda it: (it.home not in context.homes, it.owner != user, it.game != game, -it.id),
    )


async def search(
    context: Context, shelf: Shelf, typed: str = "", game: str = "", limit: int = -1, skip: int = 0
) -> list[Sheet]:
    user, homes = context.caller.user, context.gm_homes()
    return await library.search(
        context.reader, shelf, typed, user=user, homes=homes, game=game, limit=limit, skip=skip
    )


async def meant(context: Context, shelf: Shelf, typed: str, game: str = "") -> Sheet | None:
    """The heading of what a whole name stands for. `Goblin #12` is one of several namesakes."""
    found = await library.called(context.reader, shelf, [typed])
    found = [each for each in nearest_first(context, found) if may_mean(typed, each.name)]
    name, id = finding.split_number(typed)
    if id and not found:
        numbered = nearest_first(context, await library.headings(context.reader, shelf, [id]))
        found = [it for it in numbered if strict_key(name) in ("", strict_key(it.name))]
    found = [each for each in found if game in ("", each.game) and not each.deleted]
    return min(found, key=lambda it: strict_key(it.name) != strict_key(typed), default=None)


async def missing(context: Context, shelf: Shelf, typed: str) -> Refusal:
    like = await search(context, shelf, typed.strip()[:3], limit=3)
    return Refusal(
        "There is no {typed:code} in the bestiary that you can see."
        if shelf == "bestiary"
        else "There is no {typed:code} in the armoury.",
        typed=typed,
    ).plus(suggestion(each.name for each in like))


async def find(context: Context, shelf: Shelf, typed: str, game: str = "") -> Sheet:
    """With its entries."""
    heading = await meant(context, shelf, typed, game)
    for found in await library.whole(context.reader, [heading] if heading else []):
        return found
    raise await missing(context, shelf, typed)


def _identity(saved: Sheet) -> tuple[str, str]:
    return saved.game, strict_key(saved.name)


async def save(context: Context, shelf: Shelf, new: Sequence[Sheet]) -> Kept:
    """Store them as the user's. Each replaces the user's own namesake, or as GM this table's."""
    user = context.caller.user
    new = [replace(each, owner=user, home=each.home or context.campaign) for each in new]
    async with context.transaction() as inside:
        wanted = set(map(_identity, new))
        namesakes = await library.called(inside.reader, shelf, (each.name for each in new))
        old = [
            each
            for each in namesakes
            if _identity(each) in wanted
            if each.owner == user or (each.home in context.homes and context.is_gm_of(each.home))
        ]
        return await _store(inside, shelf, old, new)


async def remove(context: Context, shelf: Shelf, typed: str, game: str = "") -> Kept:
    async with context.transaction() as inside:
        old = await find(inside, shelf, typed, game)
        _require_control(inside, [old])
        return await _store(inside, shelf, [old], [])


async def _store(
    context: Transaction, shelf: Shelf, old: Sequence[Sheet], new: Sequence[Sheet]
) -> Kept:
    def store(statements: Statements) -> list[int]:
        library.swap(statements, shelf, old, ())
        return [library.insert(statements, shelf, each) for each in new]

    before, after = [each.id for each in old], await context.writer.at_once(store)
    await _require_room(context, shelf, new)
    names = shorten(", ".join(each.name for each in new or old), 60)
    # Its place is a row, so that nobody's edit of an unseen namesake is taken for the same thing.
    edit = SettingEdit(shelf, max(before + after), names, _listed(before), _listed(after))
    return Kept(await ledger.record_setting(context, _TITLES[shelf], edit), new, old)


async def _require_room(context: Context, shelf: Shelf, added: Sequence[Sheet]) -> None:
    for owner in {each.owner for each in added}:
        if await library.count(context.reader, shelf, owner) > _MOST[shelf]:
            raise Refusal(
                "One person can save {most:,} monsters in a server. Remove some first."
                if shelf == "bestiary"
                else "One person can save {most:,} items in a server. Remove some first.",
                most=_MOST[shelf],
            )


def _listed(ids: Iterable[int]) -> str | None:
    return ",".join(map(str, sorted(ids))) or None


def _ids(listed: str | None) -> list[int]:
    return [int(id) for id in listed.split(",")] if listed else []


async def current(context: Context, shelf: Shelf, edit: SettingEdit) -> str | None:
    """Which of the edit's versions are in use."""
    found = await library.headings(context.reader, shelf, _ids(edit.before) + _ids(edit.after))
    return _listed(each.id for each in found if not each.deleted)


async def switch(context: Transaction, shelf: Shelf, edit: SettingEdit) -> None:
    """Put some versions in place of others, for a user who has rights over all of them."""
    old = await library.headings(context.reader, shelf, _ids(edit.before))
    back = await library.headings(context.reader, shelf, _ids(edit.after))
    _require_control(context, old + back)
    if len(back) < len(_ids(edit.after)):
        raise Refusal("That version is no longer kept.")
    await context.writer.at_once(lambda statements: library.swap(statements, shelf, old, back))
    returning = {(each.owner, _identity(each)): each.id for each in back}
    for each in await library.called(context.reader, shelf, (each.name for each in back)):
        if returning.get((each.owner, _identity(each)), each.id) != each.id:
            raise Refusal("Another has been saved under that name since. Remove it first.")
    await _require_room(context, shelf, back)
