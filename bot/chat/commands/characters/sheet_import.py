"""`/sheet import`. It answers privately, since a file may hold secrets."""

from collections.abc import Iterator
from functools import partial

import discord
from cachetools import TTLCache
from discord import app_commands
from msgspec import Struct
from msgspec.structs import replace

from bot.chat.commands.campaign.choosing import after_making
from bot.chat.commands.campaign.shelves import at_length, remarks
from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.sheet import sheet
from bot.chat.commands.characters.undo import small_print, undo_button
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import defer, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Row, button
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.places import members
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import game_names
from bot.chat.runtime.tapping import one_at_a_time
from bot.core import workload
from bot.core.markup import escape, one_line
from bot.core.message import Message, key_text, msg
from bot.core.refusal import Refusal
from bot.play.campaign import moving_in
from bot.play.campaign.moving_in import Plan
from bot.play.characters import files
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.render.text.changes import revision_text
from bot.render.wording import tr, tr_plural
from bot.sheets.character import Character
from bot.sheets.files import limits
from bot.sheets.files.importing import Hints, Imported

_NAMES_SHOWN = 10
_WHOLE = 10**7
"""Room enough for all of a sheet's changes."""


class _Arrival(Struct, frozen=True):
    """A file that has been read."""

    imported: Imported
    members: dict[str, int]
    notes: list[Message]
    seen: Plan | None = None
    """What its preview showed."""

    @property
    def size(self) -> int:
        updates = self.seen.updates if self.seen else ()
        entries = (entry for each in self.imported.sheets for entry in each.entries)
        own = sum(300 + len(each.text) + 100 * len(each.data) for each in entries)
        return 20_000 + own + sum(3 * each.after.stored_bytes for each in updates)


# By user and interaction. They are not stored, since nothing is saved before Apply.
_MOST_BYTES = 64 * 2**20
_previewed: TTLCache[tuple[int, int], _Arrival] = TTLCache(
    _MOST_BYTES, ttl=3_600, getsizeof=lambda arrival: min(arrival.size, _MOST_BYTES)
)
UPDATE = Control[int, bool]("import_update")


@sheet.command(name="import", description="Make or update characters from a spreadsheet or notes")
@app_commands.describe(
    file="JSON from /sheet export, or your own workbook, CSV or text: one character or a party",
    game="Which game it is for, if the file does not say",
    name="A name for the character, in place of the one in the file",
)
@app_commands.autocomplete(game=game_names())
async def import_file(
    interaction: Interaction, file: discord.Attachment, game: str = "", name: str = ""
) -> None:
    await defer(interaction, private=True)
    hints = Hints(game, " ".join(one_line(name).split()))
    limits.check_size(file.size)
    await take_file(interaction, file, partial(_import, hints))


async def _import(hints: Hints, interaction: Interaction, file: Attached) -> Reply:
    context = await context_of(interaction)
    game = hints.game and context.games.called(hints.game).key
    hints = replace(hints, game=game, language=file.language, code_page=file.code_page)
    imported = await files.read(context, file.name, file.data, hints)
    names, notes = moving_in.players_in(context, imported.sheets)
    found, faults = await members.find_all(interaction.guild, names)
    if faults:
        notes += [
            *faults,
            msg("Their characters are yours, until `/sheet give` or another import."),
        ]
    return await _attempt(interaction, context, _Arrival(imported, found, notes))


async def _attempt(interaction: Interaction, context: Context, arrival: _Arrival) -> Reply:
    """Import a file, or show what it would change if that has not been seen."""
    imported = arrival.imported
    plan, done = await moving_in.carry_out(context, imported.sheets, arrival.members, arrival.seen)
    after = [*small_print([*arrival.notes, *plan.notes]), *remarks(imported)]
    if done:
        return await _done_reply(context, plan, done, after)
    if plan.is_idle:
        opening = tr("That file changes nothing: its characters are here already.")
    elif arrival.seen:
        opening = tr(
            "Things have changed since that preview, so nothing was applied. Here is a new one."
        )
    else:
        opening = tr("Nothing was imported yet, since that file changes characters that exist.")
    changes = await workload.off_loop(lambda: list(_preview(plan)))
    text, uploads = at_length([opening, *changes, *after])
    if plan.is_idle:
        return Reply(text, private=True, uploads=uploads)
    _previewed[interaction.user.id, interaction.id] = replace(arrival, seen=plan)
    answers = [
        button(msg("Apply"), UPDATE, interaction.id, True, primary=True),
        button(msg("Cancel"), UPDATE, interaction.id, False),
    ]
    return Reply(text, answers, private=True, uploads=uploads)


@UPDATE.handler
@one_at_a_time
async def answer(interaction: Interaction, id: int, applies: bool) -> None:
    key = interaction.user.id, id
    if (arrival := _previewed.get(key)) is None:
        raise Refusal("I no longer have that file. If it was not imported, attach it again.")
    reply = Reply(tr("Cancelled."), private=True)
    if applies:
        reply = await _attempt(interaction, await context_of(interaction), arrival)
    _previewed.pop(key, None)
    await update(interaction, reply)


def _preview(plan: Plan) -> Iterator[str]:
    for each in plan.updates:
        if each.revision.edits:
            yield f"**{escape(each.after.name)}** · {revision_text(each.revision, _WHOLE)}"
        if each.kept:
            yield tr(
                "-# {who} keeps what is left of {names:code and}.", who=each.after, names=each.kept
            )
    for new in plan.new:
        if (new.name, new.owner) in plan.handed:
            yield tr("**{who}** · new, for {user:user}", who=new, user=new.owner)
        else:
            yield tr("**{who}** · new", who=new)
    if not plan.is_idle:
        yield tr("-# Nothing is removed. For a separate character, import it with another `name`.")


async def _done_reply(context: Context, plan: Plan, done: Done, after: list[str]) -> Reply:
    made = [who for who, revision in done.changed if revision.created]
    own = [each.sheet for each in made if (each.name, each.sheet.owner) not in plan.handed]
    is_lone = len(done.changed) == len(own) == 1 and not plan.updates
    lines = [_names(made)] if made else []
    for who, revision in done.changed:
        if not revision.created:
            lines.append(f"**{escape(who.name)}** · {revision_text(revision)}")
        elif who.sheet not in own:
            lines.append(
                tr("**{who}** is {user:user}'s, and in the party.", who=who, user=who.sheet.owner)
            )
    choices = Row(())
    if any(each.npc for each in own):
        lines.append(tr("-# NPCs are hidden until `/npc reveal`."))
    if is_lone and not (own[0].npc or plan.handed):
        playing, choices = await after_making(context, own[0])
        lines += small_print([playing])
    elif not (plan.handed or all(each.npc for each in own)):
        lines.append(
            tr("-# They are yours: play one with `/sheet use`, or hand it on with `/sheet give`.")
        )
    reply = await card(context, made[0]) if is_lone else Reply("", undo_button(done), private=True)
    text, uploads = at_length([*lines, *after])
    return replace(reply, text=text, uploads=uploads, items=[*reply.items, choices])


def _names(made: list[Character]) -> str:
    names = [
        msg("**{who}** ({game})", who=each, game=key_text(each.game.title))
        for each in made[:_NAMES_SHOWN]
    ]
    if rest := len(made) - len(names):
        return tr_plural(
            "Imported {names} and {count} more.",
            "Imported {names} and {count} more.",
            rest,
            names=names,
        )
    return tr("Imported {names}.", names=names)
