"""Editing a sheet as a form. Only what was changed in it is applied, and never over newer work."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, pairwise

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import Message, msg
from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.play.characters import ledger
from bot.play.characters.ledger import Done, Source
from bot.play.context import Context
from bot.rules.orders import Changes, SetValues, is_heavy
from bot.sheets import limits
from bot.sheets.as_typed.pairs import Pair, read_pairs
from bot.sheets.as_typed.values import as_typed, assign_with_fields, quoted_if_need_be, unsetting
from bot.sheets.changing.applying import edited
from bot.sheets.changing.changes import Change, Put, Relabel, Remove, SetTrack
from bot.sheets.character import WHOLE, Character
from bot.sheets.sheet import FIELD, NOTES, PORTRAIT, PRIVATE_NOTES, TEXT, TRACK, VALUE, Entry
from bot.store import journal

NAME, VALUES = "name", "values"
_TEXTS = (NOTES, PRIVATE_NOTES, PORTRAIT)


class Form(Frozen, frozen=True):
    sheet: int
    version: int
    """The sheet's last deed when the form was opened."""
    fields: dict[str, str]


async def open_form(context: Context, character: Character) -> Form:
    # Read again in one transaction, so that the version is that of these very values.
    async with context.transaction() as inside:
        character = await ledger.controlled(inside, character.id)
        latest = await journal.latest_id(inside.reader, character.id)
    return Form(character.id, latest, _fields(character))


def _value_lines(character: Character) -> Iterator[str]:
    """A line for each value. A counter's has what is left and any maximum that is a number."""
    gauges = character.gauges
    for entry in character.sheet.entries:
        gauge, name = gauges.get(entry.name), quoted_if_need_be(entry.name)
        if entry.kind == VALUE:
            is_plain = gauge and WHOLE.fullmatch(entry.text) and (gauge.maximum or 0) >= 0
            yield (
                f"{name} = {gauge.current}/{gauge.maximum}"
                if gauge and is_plain
                else as_typed(entry)
            )
        elif entry.kind == TRACK and gauge and not character.formula(entry.name):
            yield f"{name} = {gauge.current}"
        elif entry.kind == FIELD:
            yield as_typed(entry)


def _fields(character: Character) -> dict[str, str]:
    """The form's text for a sheet. Values that do not fit are left out, and so left alone."""
    sheet = character.sheet
    lines = list(_value_lines(character))
    lines += [
        f"{rule.name} = "
        for rule, group in character.rules.values.values()
        if group.shown == "always" and not character.formula(rule.name)
    ]
    lengths = accumulate(len(line) + 1 for line in lines)
    del lines[sum(length <= limits.MAX_NOTE - 200 for length in lengths) :]
    return {NAME: sheet.name, VALUES: "\n".join(lines)} | {
        name: sheet.text(name) for name in _TEXTS
    }


async def submit(context: Context, form: Form) -> tuple[Done, list[Message], list[str]]:
    """Apply what was changed in a form.

    Returns the deed, warnings, and the names that were kept because someone has since set them.
    """
    async with context.transaction() as inside:
        now = await ledger.controlled(inside, form.sheet)
        then = await _as_it_was(inside, now, form.version)
        differences = partial(_differences, now, then, form.fields)
        heavy = now.is_heavy or is_heavy(SetValues(form.fields[VALUES]))
        changes, warnings = await workload.off_loop(differences, when=heavy)
        clashes = [change for change in changes if _changed_since(change, then, now)]
        wanted = Changes(tuple(change for change in changes if change not in clashes))
        done = await ledger.change(
            inside, msg("Edit"), [now.id], lambda _: wanted, Source(exact=True)
        )
    return done, warnings, list(dict.fromkeys(map(_name_of, clashes)))


async def _as_it_was(context: Context, character: Character, version: int) -> Character:
    since = await journal.of_sheet(context.reader, character.id, after=version)
    opened_at = await journal.briefly(context.reader, version)
    if len(since) == journal.MOST_SINCE or (version and (not opened_at or opened_at.pruned)):
        raise Refusal("The sheet has changed too much since this form was opened. Open it afresh.")
    edits = [edit for deed in since for edit in deed.revisions[0].edits]
    return edited(character, edits, backwards=True)


def _filled_pairs(character: Character, lines: str) -> list[Pair]:
    """The pairs that have a value. Stray words after a text are kept too, to be refused."""
    pairs = read_pairs(lines, character.vocabulary.end_of_name)
    return [
        pair
        for last, pair in pairwise([Pair("", ""), *pairs])
        if pair.value
        or (last.separator == ":" and not (pair.separator or character.vocabulary.same(pair.name)))
    ]


def _differences(
    now: Character, then: Character, typed: Mapping[str, str]
) -> tuple[list[Change], list[Message]]:
    shown = _fields(then)
    before, after = (_filled_pairs(then, fields[VALUES]) for fields in (shown, typed))
    untouched = {(pair.name, pair.meaning) for pair in before}
    # The form shows a counter's minus sign, so here a sign never means a change.
    touched = [replace(p, signed=False) for p in after if (p.name, p.meaning) not in untouched]
    assignment = assign_with_fields(now, touched)
    kept = {strict_key(then.spelling(pair.name)) for pair in after}
    changes = [*assignment.changes]
    for pair in before:
        if strict_key(pair.name) not in kept:
            changes += unsetting(then, pair.name)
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
            moved = isinstance(change, Remove) and then.gauges.get(name) != now.gauges.get(name)
            return moved or now.sheet.entry(kind, name) not in (
                then.sheet.entry(kind, name),
                wanted,
            )
        case SetTrack(track=name):
            was, gauge = then.gauges.get(name), now.gauges.get(name)
            return gauge is not None and gauge.current not in (was and was.current, change.to)
    return isinstance(change, Relabel) and now.name != then.name


def _name_of(change: Change) -> str:
    match change:
        case Put(entry=Entry(name=name)) | Remove(name=name) | SetTrack(track=name):
            return name
    return NAME
