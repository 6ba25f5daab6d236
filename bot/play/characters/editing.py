"""A sheet's own upkeep: making it, setting its values, choosing it, handing it on."""

import re
from functools import partial

from bot.core import workload
from bot.core.markup import tidy_name
from bot.core.message import Message, msg
from bot.core.names import may_mean, name_key, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import finding, ledger, lookups
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.rules.game import Game
from bot.rules.orders import Changes, SetValues, is_heavy
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.as_typed.values import Assignment, assign_with_fields, refuse_signed, unsetting
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Relabel, SetTrack
from bot.sheets.character import Character
from bot.sheets.sheet import FIELD, Sheet
from bot.store import claims, sheets


def drafted(
    game: Game, name: str, values: str, *, npc: bool = False
) -> tuple[Sheet, list[Message]]:
    """A sheet that is not stored yet, and what to warn its maker of."""
    blank = game.character(Sheet(tidy_name(name), game.key, npc=npc))
    assignment = assign_with_fields(blank, read_pairs(values, blank.vocabulary.end_of_name))
    given = {change.track for change in assignment.changes if isinstance(change, SetTrack)}
    granted = [rule for rule in game.rules.tracks if rule.granted and rule.name not in given]
    grants = [] if npc else [SetTrack(blank.id, rule.name, rule.granted) for rule in granted]
    character, _ = apply(blank, [*assignment.changes, *grants])
    return character.sheet, _warnings(character, assignment.warnings)


async def draft(
    game: Game, name: str, values: str, *, npc: bool = False
) -> tuple[Sheet, list[Message]]:
    """`drafted`, off the event loop if there are many values."""
    job = partial(drafted, game, name, values, npc=npc)
    return await workload.off_loop(job, when=is_heavy(SetValues(values)))


def _warnings(character: Character, from_values: tuple[Message, ...]) -> list[Message]:
    return [*from_values, *([] if character.sheet.npc else character.game.warnings(character))]


async def new(
    context: Context, game: Game, name: str, values: str
) -> tuple[Character, list[Message]]:
    sheet, warnings = await draft(game, name, values)
    done = await ledger.create(context, msg("New character"), [sheet])
    return await finding.load(context, done.changed[0][0].id), warnings


async def set_values(
    context: Context, character: Character, values: str
) -> tuple[Done, list[Message]]:
    def try_out() -> Assignment:
        pairs = read_pairs(values, character.vocabulary.end_of_name)
        assignment = assign_with_fields(character, pairs)
        refuse_signed(character, pairs)
        return assignment

    order = SetValues(values, with_fields=True)
    heavy = character.is_heavy or is_heavy(order)
    assignment = await workload.off_loop(try_out, when=heavy)
    if not assignment.changes:
        raise Refusal("Give names and values, as in `STR 3, First Aid 4`.")
    done = await ledger.change(context, msg("Set"), [character.id], lambda _: order)
    return done, _warnings(done.changed[0][0], assignment.warnings)


async def use(context: Context, name: str) -> Character:
    character = await finding.find(context, name, "see")
    if character.sheet.owner != context.caller.user:
        raise Refusal("You can only play a character of your own. Its owner can `/sheet give` it.")
    async with context.transaction() as inside:
        await seating.choose(inside, character.sheet)
    return character


def _field_called(character: Character, typed: str) -> str:
    """The name of the text field that was meant, if any. Its accents may be left out."""
    if entry := character.sheet.entry(FIELD, typed):
        return entry.name
    alike = [e.name for e in character.sheet.all(FIELD) if name_key(e.name) == name_key(typed)]
    is_clear = len(alike) == 1 and not character.vocabulary.exact(typed)
    return alike[0] if is_clear and may_mean(typed, alike[0]) else ""


async def unset(context: Context, character: Character, names: str) -> Done:
    def propose(current: Character) -> Changes:
        whole = current.vocabulary.exact(names) or current.sheet.entry(FIELD, names)
        changes: list[Change] = []
        for typed in [names] if whole else filter(str.strip, re.split("[,;]", names)):
            if field := _field_called(current, typed):
                changes += unsetting(current, field)
                continue
            name = current.proper(typed.strip())
            found = unsetting(current, name)
            is_known = current.vocabulary.same(typed) or current.vocabulary.translated(typed)
            if not (is_known or may_mean(typed, name)):
                name, found = typed.strip(), []
            if not found:
                raise Refusal("{name:code} is not set on {who}.", name=name, who=current.name)
            changes += found
        return Changes(tuple(changes))

    return await ledger.change(context, msg("Unset"), [character.id], propose)


async def rename(context: Context, character: Character, name: str) -> Done:
    return await ledger.commit(
        context, msg("Rename"), [Relabel(character.id, "name", tidy_name(name))]
    )


async def give(context: Context, character: Character, user: int) -> Done:
    if context.alone:
        raise Refusal("Characters can only be handed over inside a server.")
    return await ledger.commit(context, msg("Give"), [Relabel(character.id, "owner", user)])


async def delete(context: Context, character: Character) -> Done:
    return await ledger.commit(context, msg("Delete"), [Relabel(character.id, "deleted", True)])


async def restore(context: Context, typed: str | None) -> Done:
    """Bring a character back. With no name: one that was taken from the user, or their newest."""
    name, id = finding.split_number(typed or "")
    if id:
        found = [s for s in await sheets.headings(context.reader, [id]) if context.may_see(s)]
        if found and not found[0].is_stash and name_key(name) in ("", name_key(found[0].name)):
            return await ledger.restore(context, id)
    taken = await claims.of(context.reader, context.caller.user)
    found = await lookups.restorable(context, name)
    for sheet in sorted(found, key=lambda each: strict_key(each.name) != strict_key(name)):
        is_own = sheet.owner == context.caller.user or sheet.id in taken
        if name_key(name) == name_key(sheet.name) if typed else is_own:
            return await ledger.restore(context, sheet.id)
    hint = suggestion(sheet.name for sheet in await lookups.restorable(context))
    if typed:
        raise Refusal("You have no deleted character called {typed:code} here.", typed=typed).plus(
            hint
        )
    raise Refusal("You have no deleted character here.").plus(hint)
