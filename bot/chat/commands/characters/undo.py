"""The reply to a change, and taking a change back."""

import re
from collections.abc import Sequence

from discord import app_commands
from msgspec.structs import replace

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.controls import Item, button, status
from bot.chat.runtime.registry import Control
from bot.chat.runtime.replies import Reply, is_public, overflow
from bot.chat.runtime.suggesting import LONGEST, MOST, Suggestion, containing, suggester
from bot.core.markup import escape, shorten
from bot.core.refusal import Refusal
from bot.play.characters import undoing
from bot.play.characters.ledger import Done
from bot.play.characters.undoing import Switched
from bot.play.context import Context
from bot.render.text.changes import paged, revision_text, setting_text, undoable_label
from bot.render.text.rolls import MESSAGE_LIMIT

UNDO = Control[int]("undo")


def undo_button(done: Done) -> list[Item]:
    return [button("Undo", UNDO, done.id)] if done.id else []


def done_reply(done: Done, *, private: bool, before: str = "", after: Sequence[str] = ()) -> Reply:
    """`before` and `after` are Markdown. A hidden sheet's change is always answered privately."""
    lines = [before] if before else []
    lines += [
        f"**{escape(who.name)}** · {revision_text(revision)}" for who, revision in done.changed
    ]
    lines += [f"-# {line}" for line in after]
    first, *more = paged(lines, MESSAGE_LIMIT)
    whole = "\n".join(lines) if more else None
    return Reply(first, undo_button(done), private or done.has_secrets, uploads=overflow(whole))


def _switched_reply(switched: Switched) -> Reply:
    done, edit = switched.done, switched.setting
    if switched.taken_back:
        reply = done_reply(done, private=False, before="↩ Taken back.")
        return replace(reply, items=[status("Taken back")])
    title = escape(shorten(done.title, 100))
    lines = [f"↪ Done again: {title}." if switched.redone else f"↩ Undone: {title}."]
    lines += [setting_text(edit)] if edit else []
    after = ["The whole action is withdrawn."] if switched.withdrew and not switched.redone else []
    # Everyone should know who can see secrets.
    private = edit is not None and edit.of not in ("gm", "role")
    reply = done_reply(done, private=private, before="\n".join(lines), after=after)
    if switched.redone:
        return replace(reply, items=[*reply.items, status("Done again")])
    return replace(reply, items=[status("Undone"), button("Redo", UNDO, done.id)])


@UNDO.handler
async def reverse(interaction: Interaction, id: int) -> None:
    switched = await undoing.reverse(await context_of(interaction), id)
    reply = _switched_reply(switched)
    if switched.done.has_secrets and is_public(interaction):
        await update(interaction, Reply("↪ Done again." if switched.redone else "↩ Undone."))
        await respond(interaction, reply)
    else:
        await update(interaction, reply)


@suggester
async def recent_changes(
    context: Context, interaction: Interaction, typed: str
) -> list[Suggestion]:
    found = await undoing.undoable(context, MOST)
    labels = {undoable_label(each, LONGEST): f"#{each.deed.id}" for each in found}
    return [(label, labels[label]) for label in containing(typed, labels)]


@app_commands.command(description="Take back your last change, keeping what others did since")
@app_commands.describe(change="An earlier one, or a number from /sheet log")
@app_commands.autocomplete(change=recent_changes)
async def undo(interaction: Interaction, change: str | None = None) -> None:
    context = await context_of(interaction)
    if change:
        number = re.search(r"(?:^|#)([0-9]{1,18})\)?$", change.strip())
        if number is None:
            raise Refusal("Pick a change from the list, or give its number from `/sheet log`.")
        switched = await undoing.reverse(context, int(number[1]))
    else:
        switched = await undoing.reverse(context, await undoing.latest(context))
    await respond(interaction, _switched_reply(switched))
