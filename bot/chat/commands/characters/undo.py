"""The reply to a change, and taking a change back."""

import re
from collections.abc import Iterable, Sequence

from discord import app_commands
from msgspec.structs import replace

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, button, status
from bot.chat.runtime.messages.replies import Reply, is_public, overflow
from bot.chat.runtime.readers import for_its_readers, speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import LONGEST, MOST, Suggestion, containing, suggester
from bot.core.markup import escape
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.play.campaign import clock_edits
from bot.play.characters import undoing
from bot.play.characters.ledger import Done
from bot.play.characters.undoing import Switched
from bot.play.context import Context
from bot.render.text.changes import paged, revision_text, setting_text, undoable_label
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, word
from bot.store.journal import SettingEdit
from bot.store.settings import CAMPAIGN

UNDO = Control[int]("undo")


def undo_button(done: Done) -> list[Item]:
    return [button(msg("Undo"), UNDO, done.id)] if done.id else []


def small_print(notes: Iterable[Message]) -> list[str]:
    return [f"-# {word(note)}" for note in notes]


def done_reply(
    done: Done, *, private: bool, before: str = "", after: Sequence[Message] = ()
) -> Reply:
    """Say what a deed changed, with an Undo button. It is private if a hidden sheet changed.

    `before` is Markdown.
    """
    with speaking_to(private=private or done.has_secrets):
        lines = [before] if before else []
        lines += [
            f"**{escape(who.name)}** · {revision_text(revision)}" for who, revision in done.changed
        ]
        lines += small_print(after)
        first, *more = paged(lines, MESSAGE_LIMIT)
        whole = "\n".join(lines) if more else None
        return Reply(first, undo_button(done), private or done.has_secrets, uploads=overflow(whole))


def _concerns_everyone(edit: SettingEdit) -> bool:
    """Everyone should know who can see secrets, and what becomes of what the table shares."""
    if edit.of == "clock":
        return not clock_edits.has_secret(edit)
    return edit.of in ("gm", "role", "deck", "party") or (edit.of, edit.key) == (
        "setting",
        CAMPAIGN,
    )


async def _reverse(interaction: Interaction, context: Context, id: int) -> Switched:
    switched = await undoing.reverse(context, id)
    if switched.setting:
        interaction.client.dispatch("setting_switched", context, switched.setting)
    return switched


@for_its_readers
def _switched_reply(switched: Switched) -> Reply:
    done, edit = switched.done, switched.setting
    if switched.taken_back:
        reply = done_reply(done, private=False, before=tr("↩ Taken back."))
        return replace(reply, items=[status(msg("Taken back"))])
    lines = [
        tr(
            "↪ Done again: {title:plain100}." if switched.redone else "↩ Undone: {title:plain100}.",
            title=done.title,
        )
    ]
    lines += [setting_text(edit)] if edit else []
    is_withdrawn = switched.withdrew and not switched.redone
    after = [msg("The whole action is withdrawn.")] if is_withdrawn else []
    private = edit is not None and not _concerns_everyone(edit)
    reply = done_reply(done, private=private, before="\n".join(lines), after=after)
    if switched.redone:
        return replace(reply, items=[*reply.items, status(msg("Done again"))])
    return replace(reply, items=[status(msg("Undone")), button(msg("Redo"), UNDO, done.id)])


@UNDO.handler
async def reverse(interaction: Interaction, id: int) -> None:
    switched = await _reverse(interaction, await context_of(interaction), id)
    is_secret = switched.done.has_secrets and is_public(interaction)
    with speaking_to(private=not is_public(interaction)):
        if is_secret:
            reply = Reply(tr("↪ Done again." if switched.redone else "↩ Undone."))
        else:
            reply = _switched_reply(switched)
    await update(interaction, reply)
    if is_secret:
        await respond(interaction, _switched_reply(switched))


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
        switched = await _reverse(interaction, context, int(number[1]))
    else:
        switched = await _reverse(interaction, context, await undoing.latest(context))
    await respond(interaction, _switched_reply(switched))
