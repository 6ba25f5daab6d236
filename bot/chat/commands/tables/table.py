"""`/table`. Only a roll is answered in public, since anyone can read a public answer's options."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.undo import small_print, undo_button
from bot.chat.commands.rolls.roll import WHO_SEES, deliver
from bot.chat.commands.uploads import Attached, take_file
from bot.chat.runtime.answering import ask, defer, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import page_buttons, page_of
from bot.chat.runtime.messages.replies import Field, Reply, Upload, filled_in
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import Autocomplete, containing, suggester
from bot.core import workload
from bot.core.markup import tidy_name
from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.play.tables import keeping
from bot.play.tables.calls import Call
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.text.tables import listed_lines, row_lines, saved_lines, table_heading
from bot.render.wording import tr, word
from bot.rules.tables import files
from bot.rules.tables.brackets import check_table_name
from bot.rules.tables.limits import MAX_COUNT
from bot.rules.tables.rows import Reading, written
from bot.store.records import To

group = app_commands.Group(name="table", description="Random tables")
_WHICH = term("Which table")
_LONGEST_FORM = 4_000
_LIGHT_LETTERS = 600

TABLE_ROWS = Control[str]("table_rows")
TABLES = Control[str, int]("tables")


def table_names(*, readable: bool) -> Autocomplete:
    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[str]:
        here = await keeping.available(context)
        offered = (each for each in here.known.values() if not readable or here.may_read(each))
        return containing(typed, [each.name for each in offered])

    return suggester(suggest)


def paged_reply(
    head: str, lines: Iterable[str], page: int, control: Control[str, int], name: str
) -> Reply:
    """One private page under a heading. Its buttons carry the name of what is shown."""
    (text,), page, pages = page_of(paged(lines, MESSAGE_LIMIT - len(head) - 1), page, 1)
    # A name is found without its colons, which would end the argument.
    items = page_buttons(page, pages, control, name.replace(":", " "))
    return Reply(f"{head}\n{text}".strip(), items, private=True)


async def _save(interaction: Interaction, read: Callable[[], Reading], *, heavy: bool) -> Reply:
    context = await context_of(interaction)
    reading = await workload.off_loop(read, when=heavy)
    kept = await keeping.add_table(context, reading.table)
    lines = [*saved_lines(reading.table, replaced=kept.replaced)]
    lines += small_print([*kept.warnings, *reading.notes])
    return Reply("\n".join(lines), undo_button(kept.done), private=True)


async def _save_text(interaction: Interaction, name: str, text: str) -> None:
    read = partial(files.read_text, name, text)
    await respond(interaction, await _save(interaction, read, heavy=len(text) > _LIGHT_LETTERS))


async def _save_file(name: str, interaction: Interaction, file: Attached) -> Reply:
    read = partial(files.read_file, name, file.data, file.name, file.language, file.code_page)
    return await _save(interaction, read, heavy=True)


async def _open_form(interaction: Interaction, name: str) -> None:
    """Ask for the rows in a box with lines, which holds the table as it stands."""
    context, text = await context_of(interaction), ""
    if await keeping.to_be_replaced(context, "table", name):
        text = "\n".join(written(await (await keeping.available(context)).read(name)))
    if len(text) > _LONGEST_FORM:
        raise Refusal(
            "{name:code} is too long for a form. Edit the file from `/table show`, and attach it "
            "here as `file`.",
            name=name,
        )
    example = msg("1-3 Rats\n4-6 [[2d6]] gold")
    field = Field("rows", msg("One row to a line"), _LONGEST_FORM, example, text, required=True)
    await ask(interaction, name, [field], TABLE_ROWS, name)


@group.command(description="Make or replace a table. With only a name, a form opens")
@app_commands.describe(
    name="What you will type: loot",
    rows="With ; between: Rats; Bats or 3x Rats; 1x Bats or 1-3 Rats; 4-6 [[2d6]] gold",
    file="A text file with a row on each line, or a CSV file or workbook",
)
async def add(
    interaction: Interaction,
    name: str,
    rows: str | None = None,
    file: discord.Attachment | None = None,
) -> None:
    name = tidy_name(name)
    check_table_name(name)
    if rows and file:
        raise Refusal("Give either `rows` or a `file`.")
    if file:
        files.check_size(file.size)
        await defer(interaction, private=True)
        await take_file(interaction, file, partial(_save_file, name))
    elif rows:
        await _save_text(interaction, name, rows)
    else:
        await _open_form(interaction, name)


@TABLE_ROWS.handler
async def rows_entered(interaction: Interaction, name: str) -> None:
    text = filled_in(interaction)["rows"]
    try:
        await _save_text(interaction, name, text)
    except Refusal as refusal:
        # Discord has closed the form, and what was typed would be lost with it.
        lines = [word(refusal.message), tr("-# Nothing was saved. Your rows are in this file.")]
        typed = Upload("rows.txt", text.encode())
        await respond(interaction, Reply("\n".join(lines), private=True, uploads=[typed]))


@group.command(description="Roll on a table")
@app_commands.describe(name=_WHICH, count="How many times", to=WHO_SEES)
@app_commands.autocomplete(name=table_names(readable=False))
async def roll(
    interaction: Interaction,
    name: str,
    count: app_commands.Range[int, 1, MAX_COUNT] = 1,
    to: To = "everyone",
) -> None:
    context = await context_of(interaction)
    roller = await finding.active(context)
    record = await rolling.roll_checks(context, (), (), roller, to, calls=[Call(name, count)])
    await deliver(interaction, context, record)


async def _page(context: Context, name: str, page: int) -> Reply:
    """A page of a table's rows, or with no name of the list of tables."""
    here = await keeping.available(context)
    if not name:
        head = tr("**Tables**" if here.known else "No tables yet. Make one with `/table add`.")
        found = (here.known[key] for key in sorted(here.known))
        return paged_reply(head, listed_lines(found), page, TABLES, "")
    table = await here.read(name)
    lines = [*small_print(here.faults_of(table)), *row_lines(table)]
    stem = "-".join(re.findall(r"\w+", table.name))
    file = Upload(f"{stem}.txt", "".join(f"{row}\n" for row in written(table)).encode())
    return replace(
        paged_reply(table_heading(table), lines, page, TABLES, table.name), uploads=[file]
    )


@group.command(name="list", description="The tables that can be rolled here")
async def list_tables(interaction: Interaction) -> None:
    await respond(interaction, await _page(await context_of(interaction), "", 0))


@group.command(description="See a table's rows in private, if it is yours or you are its GM")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=table_names(readable=True))
async def show(interaction: Interaction, name: str) -> None:
    await respond(interaction, await _page(await context_of(interaction), name, 0))


@TABLES.handler
async def turn_page(interaction: Interaction, name: str, page: int) -> None:
    await update(interaction, await _page(await context_of(interaction), name, page))


@group.command(description="Remove a table")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=table_names(readable=True))
async def remove(interaction: Interaction, name: str) -> None:
    kept = await keeping.remove_table(await context_of(interaction), name)
    lines = [tr("Removed the table **{name}**.", name=kept.name), *small_print(kept.warnings)]
    await respond(interaction, Reply("\n".join(lines), undo_button(kept.done), private=True))
