"""Saved rolls, for a character, a player or the server."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core import workload
from bot.core.markup import code, either, escape, one_line, tidy_name
from bot.core.names import did_you_mean, may_mean, name_key, near_misses
from bot.core.refusal import Refusal
from bot.dice.notation.parser import checked
from bot.dice.notation.spelling import spell_name
from bot.play.admin import setting_edits
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.rules.planning.binding import UnknownName
from bot.rules.planning.planner import plan
from bot.sheets.applying import apply
from bot.sheets.changes import Put, Remove
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import MACRO, Entry
from bot.sheets.validation import check_name
from bot.store import macros
from bot.store.journal import SettingEdit

Owner: TypeAlias = Literal["character", "player", "server"]


async def save(
    context: Context, name: str, text: str, owner: Owner, named: str | None
) -> tuple[Done, list[str]]:
    """Returns the deed, and what to warn of."""
    entry = Entry(MACRO, tidy_name(name), text=one_line(checked(text)))
    check_name(entry.name, rolled=True)
    if owner == "character":
        character = await finding.find(context, named, "change")
        earlier = _replaced(character.macros, entry)
        put = Put(character.id, entry)
        tried = await workload.off_loop(lambda: apply(character, [put]), when=character.is_heavy)
        warnings = await _try_out(context, tried[0], entry)
        done = await ledger.commit(context, "Macro", [put])
    else:
        edit = _edit(context, owner, entry.name, entry.text)
        setting_edits.require_right(context, edit)
        warnings = await _try_out(context, await finding.active(context), entry)
        async with context.transaction() as inside:
            earlier = _replaced(await macros.of(inside.reader, edit.place), entry)
            key = earlier.name if earlier else entry.name
            done = await setting_edits.make(inside, "Macro", replace(edit, key=key))
    return done, [*warnings, *([f"It was {code(earlier.text, 1_000)}."] if earlier else [])]


def _replaced(saved: Mapping[str, Entry], entry: Entry) -> Entry | None:
    """Rolls find macros by their letters and digits alone, so two may not share those."""
    earlier = saved.get(name_key(entry.name))
    if earlier and earlier.address != entry.address:
        raise Refusal(
            f"In a roll, {code(entry.name)} could not be told from the macro {code(earlier.name)}. "
            "Choose another name, or save under that one to replace it."
        )
    return earlier


def _edit(context: Context, owner: Owner, name: str, text: str | None) -> SettingEdit:
    user = macros.SERVER if owner == "server" else context.caller.user
    return SettingEdit("macro", user, name, None, text)


async def _try_out(context: Context, character: Character | None, entry: Entry) -> list[str]:
    """A macro may use names that its maker lacks, but must otherwise be a roll."""
    if character and character.vocabulary.exact(entry.name):
        raise Refusal(
            f"{escape(character.name)} has a value called {code(entry.name)}, which would hide "
            "the macro. Choose another name."
        )
    scope = await rolling.scope_for(context, character, [entry.text])
    scope = replace(scope, macros={**scope.macros, name_key(entry.name): entry})
    texts = entry.text, spell_name(entry.name)
    try:
        await rolling.plan_in_turn(lambda: [plan(text, scope) for text in texts], texts, scope)
    except (UnknownName, Missing) as refusal:
        return [f"You cannot roll it yet: {refusal}"]
    return []


async def saved(context: Context, named: str | None = None) -> dict[Owner, list[Entry]]:
    """In the order that they hide each other."""
    character = await rolling.roller_of(context, named)
    return {
        "character": character.sheet.all(MACRO) if character else [],
        "player": [*(await macros.of(context.reader, context.caller.user)).values()],
        "server": [*(await macros.of(context.reader, macros.SERVER)).values()],
    }


async def delete(
    context: Context, name: str, owner: Owner | None, named: str | None
) -> tuple[Done, Entry]:
    everything = {
        (each, name_key(entry.name)): entry
        for each, entries in (await saved(context, named)).items()
        for entry in entries
        if owner in (None, each)
    }
    found = [(each, entry) for (each, key), entry in everything.items() if key == name_key(name)]
    found = [(each, entry) for each, entry in found if may_mean(name, entry.name)]
    if not found:
        names = {key: entry.name for (_, key), entry in everything.items()}
        hint = did_you_mean(names[key] for key in near_misses(name_key(name), names))
        raise Refusal(f"You have no macro called {code(name)} here.{hint}")
    if len(found) > 1:
        scopes = either([code(each) for each, _ in found])
        raise Refusal(f"There are several called {code(name)}. Give the scope: {scopes}.")
    owner, entry = found[0]
    if owner == "character":
        character = await finding.find(context, named, "change")
        return await ledger.commit(
            context, "Macro", [Remove(character.id, MACRO, entry.name)]
        ), entry
    return await setting_edits.make(
        context, "Macro", _edit(context, owner, entry.name, None)
    ), entry
