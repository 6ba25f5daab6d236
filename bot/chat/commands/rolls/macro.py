"""`/macro`."""

from discord import app_commands

from bot.chat.commands.characters.undo import undo_button
from bot.chat.commands.rolls.roll import expressions
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import page_buttons, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, containing, suggester
from bot.core.markup import tidy_name
from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.dice.notation.arguments import wanted
from bot.dice.notation.spelling import spell_name
from bot.play.characters import macros
from bot.play.characters.macros import Owner
from bot.play.context import Context
from bot.render.text.changes import entry_text, paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, word

group = app_commands.Group(name="macro", description="Saved rolls")
_WHOSE = term("For a character's macro: which, if not the one you use here")
_HEADINGS = {
    "character": msg("**Your character's**"),
    "player": msg("**Yours**"),
    "server": msg("**The server's**"),
}
MACROS = Control[int]("macros")


async def _hidden_by(context: Context, name: str, owner: Owner) -> list[Message]:
    """Warn of each macro that the user's rolls would take before this one of the same name."""
    warnings = []
    for scope, entries in (await macros.saved(context)).items():
        if scope == owner:
            break
        warnings += [
            msg(
                "Your rolls here still use another macro called {name:code}, which is {roll:code}. "
                "Remove that with `/macro delete` and `scope:{scope}`.",
                name=entry,
                roll=entry.text,
                scope=scope,
            )
            for entry in entries
            if name_key(entry.name) == name_key(name)
        ]
    return warnings


@group.command(description="Save a roll under a name, to use alone or inside any roll")
@app_commands.describe(
    name="What you will type: sneak",
    expression="The roll: 2d6+agi+stealth. $1 and $2 are values typed after its name",
    scope="Whose it is: yours (the default), your character's, or everyone's",
    character=_WHOSE,
    outcomes="What its totals mean: 10+ Hit; 7-9 Weak hit; else Miss",
)
@app_commands.autocomplete(expression=expressions, character=character_names("change"))
async def save(
    interaction: Interaction,
    name: str,
    expression: str,
    scope: Owner | None = None,
    character: str | None = None,
    outcomes: str = "",
) -> None:
    owner = scope or ("character" if character else "player")
    context = await context_of(interaction)
    done, warnings = await macros.save(context, name, expression, owner, character, outcomes)
    warnings += await _hidden_by(context, name, owner)
    typed = " ".join([spell_name(tidy_name(name)), *["2"] * wanted(expression)])
    saved = msg(
        "Saved. Roll it with {command:code} or {inline:code}.",
        command=f"/roll {typed}",
        inline=f"[[{typed}]]",
    )
    await respond(
        interaction,
        Reply("\n-# ".join(map(word, [saved, *warnings])), undo_button(done), private=True),
    )


async def _listing(context: Context, page: int) -> Reply:
    lines = []
    for owner, entries in (await macros.saved(context)).items():
        lines += [word(_HEADINGS[owner]), *map(entry_text, entries)] if entries else []
    empty = tr("No macros yet. Save one with `/macro save`.")
    (text,), page, pages = page_of(paged(lines or [empty], MESSAGE_LIMIT), page, 1)
    return Reply(text, page_buttons(page, pages, MACROS), private=True)


@group.command(name="list", description="The macros that you can use here")
async def list_macros(interaction: Interaction) -> None:
    await respond(interaction, await _listing(await context_of(interaction), 0))


@MACROS.handler
async def turn_page(interaction: Interaction, page: int) -> None:
    await update(interaction, await _listing(await context_of(interaction), page))


@suggester
async def macro_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    saved = await macros.saved(context, interaction.namespace.character)
    return containing(typed, [entry.name for entries in saved.values() for entry in entries])


@group.command(description="Delete a macro")
@app_commands.describe(name="Its name", scope="Whose, if several have that name", character=_WHOSE)
@app_commands.autocomplete(name=macro_names, character=character_names("change"))
async def delete(
    interaction: Interaction, name: str, scope: Owner | None = None, character: str | None = None
) -> None:
    done, entry = await macros.delete(await context_of(interaction), name, scope, character)
    text = tr("Deleted {name:code}. It was {roll:code1000}.", name=entry, roll=entry.text)
    await respond(interaction, Reply(text, undo_button(done), private=True))
