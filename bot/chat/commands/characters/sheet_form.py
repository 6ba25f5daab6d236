"""`/sheet edit`: the sheet in a modal."""

from cachetools import LRUCache
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.card import EDIT
from bot.chat.commands.characters.sheet import WHICH, sheet
from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import ask, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.replies import Field, Reply, Upload, filled_in
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.characters import finding, forms
from bot.play.characters.forms import NAME, VALUES, Form
from bot.render.wording import tr, tr_plural
from bot.sheets.limits import MAX_NAME, MAX_NOTE
from bot.sheets.sheet import NOTES, PORTRAIT, PRIVATE_NOTES

_FIELDS = (
    Field(NAME, msg("Name"), MAX_NAME, required=True),
    Field(VALUES, msg("Values, one to a line"), MAX_NOTE, "STR = 3"),
    Field(NOTES, msg("Notes, which anyone can read"), MAX_NOTE),
    Field(PRIVATE_NOTES, msg("Private notes, for you and the GM"), MAX_NOTE),
    Field(PORTRAIT, msg("Portrait link"), 1_000, "https://…"),
)
# Refused forms, by user and sheet, so that a slip does not cost what was typed.
_refused: LRUCache[tuple[int, int], Form] = LRUCache(200)

EDITED = Control[int, int]("edited")


async def _show(interaction: Interaction, form: Form) -> None:
    fields = [replace(field, text=form.fields[field.key]) for field in _FIELDS]
    await ask(interaction, form.fields[NAME], fields, EDITED, form.sheet, form.version)


def _as_file(form: Form) -> list[Upload]:
    typed = "\n\n".join(f"{key.upper()}\n{text}" for key, text in form.fields.items() if text)
    return [Upload("what-you-typed.txt", typed.encode())]


@sheet.command(description="Edit values, notes and the portrait in a form")
@app_commands.describe(character=WHICH)
@app_commands.autocomplete(character=character_names("change"))
async def edit(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    found = await finding.find(context, character, "change")
    await _show(interaction, await forms.open_form(context, found))


@EDIT.handler
async def edit_button(interaction: Interaction, id: int, again: str = "") -> None:
    context = await context_of(interaction)
    character = await finding.load(context, id, "change")
    refused = _refused.get((context.caller.user, character.id)) if again else None
    await _show(interaction, refused or await forms.open_form(context, character))


@EDITED.handler
async def edited(interaction: Interaction, id: int, version: int) -> None:
    context = await context_of(interaction)
    typed = filled_in(interaction)
    form = Form(id, version, {field.key: typed.get(field.key, "") for field in _FIELDS})
    try:
        done, warnings, clashes = await forms.submit(context, form)
    except Refusal as refusal:
        _refused[context.caller.user, form.sheet] = form
        fix = [button(msg("Fix it"), EDIT, id, "again", primary=True)]
        text = tr("Not saved. {why}", why=refusal.message)
        await respond(interaction, Reply(text, fix, True, None, _as_file(form)))
        return
    _refused.pop((context.caller.user, form.sheet), None)
    if not clashes:
        await respond(interaction, done_reply(done, private=True, after=warnings))
        return
    warning = tr_plural(
        "⚠ {names:code and} changed while the form was open, so I kept the newer version.",
        "⚠ {names:code and} changed while the form was open, so I kept the newer version.",
        len(clashes),
        names=clashes[:10],
    )
    reply = done_reply(done, private=True, before=warning, after=warnings)
    await respond(interaction, replace(reply, uploads=_as_file(form)))
