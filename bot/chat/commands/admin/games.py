"""`/game`."""

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.chat.commands.characters.undo import undo_button
from bot.chat.commands.tables.table import paged_reply
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import defer, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.replies import Reply, Upload, overflow
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, game_names
from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.play.context import Context
from bot.play.games import keeping
from bot.play.games.keeping import Proposal
from bot.render.text.admin.games import game_lines, listed_lines, proposal_lines
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, tr_plural
from bot.rules.written.file.reading import check_size, text_of
from bot.rules.written.file.shape import MAX_BYTES

group = app_commands.Group(name="game", description="This server's games")
_WHICH = term("Which game")
GAMES = Control[str, int]("games")
SAVE_GAME = Control[int, bool]("save_game")

# By user and interaction: a previewed file, and the version that it is to replace.
_waiting: TTLCache[tuple[int, int], tuple[str, int | None]] = TTLCache(
    40 * MAX_BYTES, ttl=3_600, getsizeof=lambda waiting: len(waiting[0]) + 2_000
)


async def _page(context: Context, name: str, page: int) -> Reply:
    """A page about a game, or with no name of the list of games."""
    game = context.games.called(name) if name else None
    head, *lines = (
        game_lines(game) if game else listed_lines(context.games, await keeping.keys(context))
    )
    return paged_reply(head, lines, page, GAMES, game.key if game else "")


@group.command(name="list", description="The games that can be played here")
async def list_games(interaction: Interaction) -> None:
    await respond(interaction, await _page(await context_of(interaction), "", 0))


@group.command(description="A game's sheet, rolls and results")
@app_commands.describe(game=_WHICH)
@app_commands.autocomplete(game=game_names())
async def show(interaction: Interaction, game: str) -> None:
    await respond(interaction, await _page(await context_of(interaction), game, 0))


@GAMES.handler
async def turn_page(interaction: Interaction, name: str, page: int) -> None:
    await update(interaction, await _page(await context_of(interaction), name, page))


@group.command(description="Get a game as a file, to edit or to take to another server")
@app_commands.describe(game=_WHICH)
@app_commands.autocomplete(game=game_names(lambda game: game.is_written))
async def export(interaction: Interaction, game: str) -> None:
    key, text = await keeping.file_of(await context_of(interaction), game)
    said = tr("Edit this in any text editor. `/game import` reads it in any server.")
    upload = Upload(f"{key}.toml", text.encode())
    await respond(interaction, Reply(said, private=True, uploads=[upload]))


def _preview(interaction: Interaction, proposal: Proposal) -> Reply:
    _waiting[interaction.user.id, interaction.id] = proposal.game.text, proposal.version
    lines = [*proposal_lines(proposal), "", *game_lines(proposal.game)]
    text, *more = paged(lines, MESSAGE_LIMIT)
    label = msg("Replace it" if proposal.replaces else "Add it")
    items = [
        button(label, SAVE_GAME, interaction.id, True, primary=True),
        button(msg("Cancel"), SAVE_GAME, interaction.id, False),
    ]
    return Reply(text, items, private=True, uploads=overflow("\n".join(lines) if more else None))


async def _save(context: Context, text: str, version: int | None) -> Reply:
    done, game = await keeping.save(context, text, version)
    lines = [
        tr(
            "Saved **{title}**. Try {example:code120}.",
            title=game.title,
            example=f"/roll {game.declared.examples[0].type}",
        ),
        tr(
            "-# `/setup game` makes it the game here, `/sheet new` makes a character, and "
            "`/sheet move` brings one over. `/game export` gives its file to edit."
        ),
    ]
    return Reply("\n".join(lines), undo_button(done), private=True)


async def _read(interaction: Interaction, file: Attached) -> Reply:
    context = await context_of(interaction)
    return _preview(interaction, await keeping.propose(context, text_of(file.data)))


@group.command(name="import", description="Add or replace a game from its file, after a preview")
@app_commands.describe(file="A .toml file, such as one from /game export")
async def import_file(interaction: Interaction, file: discord.Attachment) -> None:
    keeping.require_right(await context_of(interaction))
    check_size(file.size)
    await defer(interaction, private=True)
    await take_file(interaction, file, _read)


@SAVE_GAME.handler
async def confirm(interaction: Interaction, id: int, is_wanted: bool) -> None:
    key, context = (interaction.user.id, id), await context_of(interaction)
    # Taken out first, so that a double click saves once.
    waiting = _waiting.pop(key, None)
    if waiting is None:
        raise Refusal("I no longer have that file. If it was not imported, attach it again.")
    try:
        reply = await _save(context, *waiting) if is_wanted else Reply(tr("Nothing was saved."))
    except Refusal:
        _waiting[key] = waiting
        raise
    await update(interaction, reply)


@group.command(description="Make a game by saying how it rolls")
@app_commands.describe(
    name="What it is called",
    roll="With $1 for the stat or bonus: d20+$1 or d100 <= $1 or ($1)d6>=5",
    outcomes="By the total: 10+ Hit; 7-9 Weak hit; else Miss",
    like="A character whose names and formulas every new sheet gets",
)
@app_commands.autocomplete(like=character_names("see"))
async def new(
    interaction: Interaction, name: str, roll: str, outcomes: str = "", like: str | None = None
) -> None:
    context = await context_of(interaction)
    proposal = await keeping.propose_new(context, name, roll, outcomes, like)
    if proposal.replaces:
        await respond(interaction, _preview(interaction, proposal))
    else:
        await respond(interaction, await _save(context, proposal.game.text, None))


@group.command(description="Remove one of this server's games. Its sheets lose nothing")
@app_commands.describe(game=_WHICH)
@app_commands.autocomplete(game=game_names(lambda game: not game.is_ours))
async def remove(interaction: Interaction, game: str) -> None:
    context = await context_of(interaction)
    done, key, count = await keeping.remove(context, game)
    lines = [tr("Removed {key:code}.", key=key)]
    if key in context.services.database.shipped.by_key:
        lines.append(tr("My own version of it is back."))
    elif count:
        lines.append(
            tr_plural(
                "Its {count} sheet is now freeform, with all its values.",
                "Its {count:,} sheets are now freeform, with all their values.",
                count,
            )
        )
    await respond(interaction, Reply(" ".join(lines), undo_button(done), private=True))
