"""Adding, replacing and removing a server's games, in a way that can be undone."""

from functools import partial

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.play.games import moving
from bot.rules.game import Game
from bot.rules.written.file.drafting import draft_game
from bot.rules.written.file.reading import read_game
from bot.rules.written.game import WrittenGame, weight_of
from bot.store import games, sheets
from bot.store.games import Version
from bot.store.journal import SettingEdit
from bot.store.settings import SERVER

MAX_GAMES = 25
MAX_WEIGHT = 300_000
"""Of a server's game files together, as `weight_of` counts letters."""
_TITLE = msg("Game")


class Proposal(Frozen, frozen=True):
    """A game that has passed every check, and what saving it would do."""

    game: WrittenGame
    version: int | None
    """The server's own that it would replace."""
    replaces: Game | None
    """That, or the shipped game that it would stand in for."""
    sheets: int
    """Those that would play by it, of the ones that the user may see."""


def _runs_the_server(context: Context) -> bool:
    return context.caller.manages_server or context.is_gm_of(SERVER)


def require_right(context: Context) -> None:
    if not (context.is_gm or _runs_the_server(context)):
        raise Refusal("A server's games are for its GMs, and for anyone with Manage Server.")


def _require_control(context: Context, key: str, home: int) -> None:
    """A channel's GM has no say over a game that other tables may be playing."""
    if _runs_the_server(context):
        return
    if key in context.services.database.shipped.by_key:
        raise Refusal(
            "{key:code} is played by the whole server, so changing it needs the server's GM or "
            "Manage Server. Give yours another `key`.",
            key=key,
        )
    if not context.is_gm_of(home):
        raise Refusal(
            "{key:code} was added in {home:channel}, so only its GM, the server's, or someone with "
            "Manage Server can change it.",
            key=key,
            home=home,
        )


def _require_room(others: dict[str, Version], key: str, text: str) -> None:
    texts = [text, *(each.text for each in others.values() if each.key != key)]
    if len(texts) > MAX_GAMES or sum(map(weight_of, texts)) > MAX_WEIGHT:
        raise Refusal(
            "A server can keep {most} games, of about {size:,} letters together, or less if "
            "they are mostly formulas. Remove one first.",
            most=MAX_GAMES,
            size=MAX_WEIGHT,
        )


async def _count_sheets(context: Context, key: str) -> int:
    found = await sheets.of_game(context.reader, key)
    return sum(context.may_see(each) and not each.deleted for each in found)


async def _proposal(context: Context, game: WrittenGame) -> Proposal:
    own = await games.in_use(context.reader)
    old = own.get(game.key)
    _require_control(context, game.key, old.home if old else context.caller.parent)
    _require_room(own, game.key, game.text)
    replaces = context.games.by_key.get(game.key)
    return Proposal(game, old.id if old else None, replaces, await _count_sheets(context, game.key))


async def propose(context: Context, text: str) -> Proposal:
    require_right(context)
    game = await workload.off_loop(partial(read_game, text, context.games))
    return await _proposal(context, game)


async def propose_new(
    context: Context, name: str, roll: str, outcomes: str, like: str | None
) -> Proposal:
    require_right(context)
    who = await finding.find(context, like, "see") if like else None
    if who and who.sheet.hidden:
        raise Refusal("Anyone can read a game, and {who} is hidden. Choose another sheet.", who=who)
    game = await workload.off_loop(partial(draft_game, name, roll, outcomes, who, context.games))
    return await _proposal(context, game)


async def save(context: Context, text: str, version: int | None) -> tuple[Done, WrittenGame]:
    """Store a file that was proposed. `version` is the one that it was to replace."""
    require_right(context)
    game = await games.loaded(context.reader, text)
    assert game
    async with context.transaction() as inside:
        old = (await games.in_use(inside.reader)).get(game.key)
        if (old.id if old else None) != version:
            raise Refusal("{key:code} has been changed meanwhile. Try again.", key=game.key)
        new = Version(0, game.key, old.home if old else context.caller.parent, text)
        await _prepare(inside, game.key, old, new)
        id = await games.add(inside.writer, game, context.caller.user, new.home)
        return await _record(inside, game.key, version, id), game


async def keys(context: Context) -> list[str]:
    return list(await games.in_use(context.reader))


async def file_of(context: Context, typed: str) -> tuple[str, str]:
    """A game's key and the text of its file."""
    if own := await _stored(context, typed):
        return own.key, own.text
    game = context.games.called(typed)
    if not isinstance(game, WrittenGame):
        raise Refusal("{game:term} is built in, and has no file.", game=game.title)
    return game.key, game.text


async def _stored(context: Context, typed: str) -> Version | None:
    """The server's own file for a game, which is found by its key even if it cannot be read."""
    own = await games.in_use(context.reader)
    return own.get(typed.strip().lower()) or own.get(context.games.called(typed).key)


async def remove(context: Context, typed: str) -> tuple[Done, str, int]:
    """Returns the deed, the game's key, and how many of its sheets the user may see."""
    require_right(context)
    async with context.transaction() as inside:
        if (old := await _stored(inside, typed)) is None:
            raise Refusal("{name:code} comes with me, so it cannot be removed.", name=typed)
        count = await _count_sheets(inside, old.key)
        await _prepare(inside, old.key, old, None)
        return await _record(inside, old.key, old.id, None), old.key, count


async def _record(context: Transaction, key: str, old: int | None, new: int | None) -> Done:
    await games.switch(context.writer, old, new)
    before, after = (str(id) if id else None for id in (old, new))
    return await ledger.record_setting(context, _TITLE, SettingEdit("game", 0, key, before, after))


async def _prepare(
    context: Transaction, key: str, old: Version | None, new: Version | None
) -> None:
    """Check that the user may put one version in place of another, and carry its sheets over."""
    for each in filter(None, (old, new)):
        _require_control(context, key, each.home)
    if new:
        _require_room(await games.in_use(context.reader), key, new.text)
    was, shipped = context.games[key], context.services.database.shipped
    game = (await games.loaded(context.reader, new.text) if new else None) or shipped[key]
    sheets_of = [each.file.sheet for each in (was, game) if isinstance(each, WrittenGame)]
    if len(sheets_of) < 2 or sheets_of[0] != sheets_of[1]:
        await moving.carry_all(context, key, game)


async def current(context: Context, key: str) -> str | None:
    """The version in use, as a `SettingEdit` names it."""
    found = (await games.in_use(context.reader)).get(key)
    return str(found.id) if found else None


async def switch(context: Transaction, edit: SettingEdit) -> None:
    """For an undo: put one stored version in place of another."""
    old, new = [
        await games.version(context.reader, int(id)) if id else None
        for id in (edit.before, edit.after)
    ]
    await _prepare(context, edit.key, old, new)
    await games.switch(context.writer, old.id if old else None, new.id if new else None)
