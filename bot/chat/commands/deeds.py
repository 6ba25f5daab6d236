"""The reply to a change, and taking a change back."""

from collections.abc import Sequence

from bot.chat.client import Interaction, table_of
from bot.chat.registry import control
from bot.chat.replies import Reply, button, overflow, update
from bot.markup import escape
from bot.play import ledger
from bot.play.ledger import Done
from bot.text.changes import paged, revision_text
from bot.text.rolls import MESSAGE_LIMIT


def done_reply(
    done: Done, *, private: bool, before: str = "", after: Sequence[str] = (), undo: bool = True
) -> Reply:
    """`before` and `after` are Markdown. A hidden sheet's change is always answered privately."""
    lines = [before] if before else []
    lines += [
        f"**{escape(who.name)}** · {revision_text(revision)}" for who, revision in done.changed
    ]
    lines += [f"-# {line}" for line in after]
    first, *more = paged(lines, MESSAGE_LIMIT)
    items = [button("Undo", "undo", done.id)] if done.id and undo else []
    whole = "\n".join(lines) if more else None
    return Reply(first, items, private or done.has_secrets, uploads=overflow(whole))


@control("undo")
async def undo_button(interaction: Interaction, id: str) -> None:
    done = await ledger.undo(await table_of(interaction), int(id))
    if done.has_secrets and not (interaction.message and interaction.message.flags.ephemeral):
        await update(interaction, Reply("↩ Undone."))
    else:
        await update(interaction, done_reply(done, private=False, before="↩ Undone.", undo=False))
