"""Editing a sheet as a form. Only what was changed in it is applied, and never over newer work."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice.names import name_key
from bot.dice.tree import Frozen
from bot.games.registry import character_of
from bot.markup import tidy_name
from bot.play import ledger
from bot.play.ledger import Done
from bot.play.table import Table
from bot.sheets import limits
from bot.sheets.changes import ABOUT, Change, Put, Relabel, Remove
from bot.sheets.character import Character
from bot.sheets.pairs import read_pairs
from bot.sheets.sheet import NOTES, PORTRAIT, PRIVATE_NOTES, TEXT, VALUE, Address, Entry
from bot.sheets.values import as_typed, assign_pairs
from bot.store import journal

NAME, VALUES = "name", "values"
_TEXTS = (NOTES, PRIVATE_NOTES, PORTRAIT)


class Form(Frozen, frozen=True):
    sheet: int
    version: int
    """The sheet's last deed when the form was opened."""
    fields: dict[str, str]


async def open_form(table: Table, character: Character) -> Form:
    # Read again in one transaction, so that the version is that of these very values.
    async with table.transaction() as inside:
        character = await ledger.controlled(inside, character.id)
        latest = await journal.of_sheet(inside.reader, character.id, limit=1)
    return Form(character.id, latest[0].id if latest else 0, _fields(character))


def _fields(character: Character) -> dict[str, str]:
    """Values that do not fit are left out, and so are left alone."""
    sheet = character.sheet
    lines = [as_typed(entry) for entry in sheet.all(VALUE)]
    lines += [
        f"{rule.name} = "
        for rule, group in character.rules.values.values()
        if group.shown == "always" and not character.formula(rule.name)
    ]
    while sum(len(line) + 1 for line in lines) > limits.MAX_NOTE - 200:
        lines.pop()
    return {NAME: sheet.name, VALUES: "\n".join(lines)} | {
        name: sheet.text(name) for name in _TEXTS
    }


async def submit(table: Table, form: Form) -> tuple[Done, list[str], list[str]]:
    """Returns the deed, warnings, and the names that were kept as someone has since set them."""
    async with table.transaction() as inside:
        now = await ledger.controlled(inside, form.sheet)
        then = await _as_it_was(inside, now, form.version)
        changes, warnings = _differences(now, then, form.fields)
        clashes = [change for change in changes if _changed_since(change, then, now)]
        wanted = [change for change in changes if change not in clashes]
        done = await ledger.change(inside, "Edit", [now.id], lambda _: wanted)
    return done, warnings, [_name_of(change) for change in clashes]


async def _as_it_was(table: Table, character: Character, version: int) -> Character:
    name, entries = character.name, dict[Address, Entry | None](character.sheet.index)
    for deed in await journal.of_sheet(table.reader, character.id, after=version):
        for edit in deed.revisions[0].edits:
            if edit.entry.kind != ABOUT:
                entries[edit.entry.address] = edit.before
            elif edit.before and edit.entry.name == NAME:
                name = str(edit.before.data[NAME])
    kept = tuple(filter(None, entries.values()))
    return character_of(replace(character.sheet, name=name, entries=kept))


def _differences(
    now: Character, then: Character, typed: Mapping[str, str]
) -> tuple[list[Change], list[str]]:
    shown = _fields(then)
    before, after = (
        [pair for pair in read_pairs(fields[VALUES], then.vocabulary.end_of_name) if pair.value]
        for fields in (shown, typed)
    )
    assignment = assign_pairs(now, [pair for pair in after if pair not in before])
    kept = {name_key(then.vocabulary.exact(pair.name) or pair.name) for pair in after}
    changes = [*assignment.changes]
    changes += [Remove(now.id, VALUE, p.name) for p in before if name_key(p.name) not in kept]
    if tidy_name(typed[NAME]) != then.name:
        changes.append(Relabel(now.id, "name", tidy_name(typed[NAME])))
    for name in _TEXTS:
        if (text := typed[name].strip()) != shown[name].strip():
            put = Put(now.id, Entry(TEXT, name, text=text))
            changes.append(put if text else Remove(now.id, TEXT, name))
    return changes, list(assignment.warnings)


def _changed_since(change: Change, then: Character, now: Character) -> bool:
    match change:
        case Put(entry=Entry(kind=kind, name=name)) | Remove(kind=kind, name=name):
            wanted = change.entry if isinstance(change, Put) else None
            return now.sheet.entry(kind, name) not in (then.sheet.entry(kind, name), wanted)
    return isinstance(change, Relabel) and now.name != then.name


def _name_of(change: Change) -> str:
    return change.entry.name if isinstance(change, Put) else getattr(change, "name", NAME)
