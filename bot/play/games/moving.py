"""Moving a sheet to another game, and carrying a game's sheets over when the game changes."""

from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.characters import finding, ledger, rights
from bot.play.characters.ledger import Changed, Done
from bot.play.context import Context, Transaction
from bot.rules.game import Game
from bot.sheets.changing.applying import edited, entry_at
from bot.sheets.changing.carrying import carried, revision_of
from bot.sheets.changing.changes import ABOUT, Edit, Revision
from bot.sheets.character import Character
from bot.store import journal, sheets
from bot.store.journal import Deed

MAX_BYTES = 20_000_000
"""Of the sheets that one change to a game rewrites."""
_GAME = (ABOUT, "game")


def _revision(before: Character, after: Character) -> Revision:
    revision = revision_of(before, after)
    games = entry_at(before.sheet, _GAME), entry_at(after.sheet, _GAME)
    return replace(revision, edits=(Edit(*games), *revision.edits))


def _moved(who: Character, game: Game, key: str) -> Changed:
    after = Character(replace(carried(who, game).sheet, game=key), game)
    return after, _revision(who, after)


def _is_coded(context: Context, game: Game) -> bool:
    return not game.is_written and game is not context.games.freeform


async def move(context: Context, id: int, typed: str) -> Done:
    async with context.transaction() as inside:
        who, game = await finding.load(inside, id, "change"), inside.games.called(typed)
        if game.key == who.sheet.game:
            raise Refusal("{who} is a sheet of that game already.", who=who)
        if _is_coded(inside, inside.games[who.game.key]):
            raise Refusal(
                "{who} is a sheet of {game:term}, whose rules no other game has. Make a new sheet.",
                who=who,
                game=who.game.title,
            )
        lacking = [
            title
            for kind, title in who.lists.items()
            if kind not in game.rules.kinds and who.sheet.all(kind)
        ]
        if lacking and _is_coded(inside, game):
            raise Refusal(
                "{game:term} has no place for {lists:code and}. Empty that with `/sheet entry` "
                "first.",
                game=game.title,
                lists=lacking,
            )
        changed = await workload.off_loop(partial(_moved, who, game, game.key))
        deed = Deed(0, context.caller.user, 0, msg("Move"), ())
        return await ledger.save(inside, deed, [who], [changed])


async def switch(context: Transaction, deed: Deed, record: Deed) -> Done:
    """Undo a move, or do it again. Changes that were made since it come along."""
    revision = deed.revisions[0]
    first = revision.edits[0]
    if first.entry.address != _GAME:
        raise Refusal("That came of a change to the game. Its GM can undo that one.")
    who = await ledger.controlled(context, revision.sheet)
    now, then = (first.before, first.after) if record.redoes else (first.after, first.before)
    assert then
    if entry_at(who.sheet, _GAME) != now:
        refusal = Refusal("{who} has been moved again since. Use `/sheet move`.", who=who)
        raise rights.veiled(context, who.sheet, refusal)
    key = str(then.data["game"])
    game = context.games[key]
    # Straight after a move to or from a game that cannot have changed, it is taken back exactly.
    if game.is_ours and await journal.latest_id(context.reader, who.id) == deed.id:
        after = Character(edited(who, revision.edits, backwards=True).sheet, game)
        changed = after, _revision(who, after)
    else:
        changed = await workload.off_loop(partial(_moved, who, game, key))
    return await ledger.save(context, record, [who], [changed], (), [deed.id])


def _carried(who: Character, game: Game) -> Changed:
    after = carried(who, game)
    return after, revision_of(who, after)


async def carry_all(context: Transaction, key: str, game: Game) -> None:
    """Carry every sheet of a game over to what is about to be played under its key.

    All are worked out before any is written, so that no other server waits for that.
    """
    befores, changed, size = [], [], 0
    for heading in await sheets.of_game(context.reader, key):
        if who := await sheets.get(context.reader, heading.id):
            after, revision = await workload.off_loop(partial(_carried, who, game))
            if revision.edits:
                # Fresh characters, without all that was worked out, take far less memory.
                befores.append(Character(who.sheet, who.game))
                changed.append((Character(after.sheet, game), revision))
                size += after.stored_bytes
        if size > MAX_BYTES:
            raise Refusal(
                "That would rewrite over {most} MB of sheets at once. Move the largest to "
                "`freeform` first, with `/sheet move`.",
                most=MAX_BYTES // 10**6,
            )
    if changed:
        deed = Deed(0, journal.NOBODY, 0, msg("Game changed"), ())
        await ledger.save(context, deed, befores, changed)
