"""The reply to a change, and taking a change back."""

import re
from collections.abc import Sequence

from discord import app_commands

from bot.chat.answering import respond, update
from bot.chat.client import Interaction, table_of
from bot.chat.controls import button
from bot.chat.registry import control
from bot.chat.replies import Reply, is_public, overflow
from bot.chat.suggesting import MOST, Suggestion, containing, suggester
from bot.markup import escape
from bot.play import ledger, lookups
from bot.play.ledger import Done
from bot.play.table import Table
from bot.refusal import Refusal
from bot.text.changes import paged, revision_text
from bot.text.rolls import MESSAGE_LIMIT


def done_reply(
    done: Done, *, private: bool, before: str = "", after: Sequence[str] = (), undo: str = "Undo"
) -> Reply:
    """`before` and `after` are Markdown. A hidden sheet's change is always answered privately."""
    lines = [before] if before else []
    lines += [
        f"**{escape(who.name)}** · {revision_text(revision)}" for who, revision in done.changed
    ]
    lines += [f"-# {line}" for line in after]
    first, *more = paged(lines, MESSAGE_LIMIT)
    items = [button(undo, "undo", done.id)] if done.id else []
    whole = "\n".join(lines) if more else None
    return Reply(first, items, private or done.has_secrets, uploads=overflow(whole))


def _undone_reply(done: Done) -> Reply:
    is_redo = done.title.count("Undo: ") % 2 == 0
    before, label = ("↪ Done again.", "Undo") if is_redo else ("↩ Undone.", "Redo")
    return done_reply(done, private=False, before=before, undo=label)


@control("undo")
async def undo_button(interaction: Interaction, id: str) -> None:
    done = await ledger.undo(await table_of(interaction), int(id))
    if done.has_secrets and is_public(interaction):
        await update(interaction, Reply("↩ Undone."))
    else:
        await update(interaction, _undone_reply(done))


@suggester
async def recent_changes(table: Table, interaction: Interaction, typed: str) -> list[Suggestion]:
    found = await lookups.undoable(table, MOST)
    labels = {
        f"{deed.title}: {', '.join(names)} (#{deed.id})": f"#{deed.id}" for deed, names in found
    }
    return [(label, labels[label]) for label in containing(typed, labels)]


@app_commands.command(description="Take back your last change, keeping what others did since")
@app_commands.describe(change="An earlier one, or a number from /sheet log")
@app_commands.autocomplete(change=recent_changes)
async def undo(interaction: Interaction, change: str | None = None) -> None:
    table = await table_of(interaction)
    if change:
        number = re.search(r"(?:^|#)([0-9]{1,18})\)?$", change.strip())
        if number is None:
            raise Refusal("Pick a change from the list, or give its number from `/sheet log`.")
        id = int(number[1])
    else:
        id = await ledger.latest_of_user(table)
    done = await ledger.undo(table, id)
    await respond(interaction, _undone_reply(done))
