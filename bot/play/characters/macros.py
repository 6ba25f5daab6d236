"""Saved rolls, for a character, a player or the server."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core import workload
from bot.core.markup import one_line, tidy_name
from bot.core.message import Message, msg
from bot.core.names import may_mean, name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.dice.notation.arguments import check_places, filled_in, wanted
from bot.dice.notation.parser import OUTCOMES, checked
from bot.dice.notation.spelling import spell_name
from bot.play.admin import setting_edits
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.play.rolls import directions, rolling
from bot.rules.helplessness import Unable
from bot.rules.planning.binding import UnknownName
from bot.rules.planning.planner import plan
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put, Remove
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import MACRO, Entry
from bot.store import macros
from bot.store.journal import SettingEdit

Owner: TypeAlias = Literal["character", "player", "server"]
_TITLE = msg("Macro")


async def save(
    context: Context, name: str, text: str, owner: Owner, named: str | None, outcomes: str = ""
) -> tuple[Done, list[Message]]:
    """Save a macro, and return the deed and what to warn of."""
    text = f"{text}{OUTCOMES} {';'.join(outcomes.splitlines())}" if outcomes else text
    entry = Entry(MACRO, tidy_name(name), text=one_line(checked(text)))
    check_name(entry.name, rolled=True)
    check_places(entry.text)
    if owner == "character":
        character = await finding.find(context, named, "change")
        earlier = _replaced(character.macros, entry)
        put = Put(character.id, entry)
        tried = await workload.off_loop(lambda: apply(character, [put]), when=character.is_heavy)
        warnings = await _try_out(context, tried[0], entry)
        done = await ledger.commit(context, _TITLE, [put])
    else:
        edit = _edit(context, owner, entry.name, entry.text)
        setting_edits.require_right(context, edit)
        warnings = await _try_out(context, await finding.active(context), entry)
        async with context.transaction() as inside:
            earlier = _replaced(await macros.of(inside.reader, edit.place), entry)
            key = earlier.name if earlier else entry.name
            done = await setting_edits.make(inside, _TITLE, replace(edit, key=key))
    if earlier:
        warnings.append(msg("It was {roll:code1000}.", roll=earlier.text))
    return done, warnings


def _replaced(saved: Mapping[str, Entry], entry: Entry) -> Entry | None:
    """The macro that this one replaces, if any.

    Rolls find macros by their letters and digits alone, so another name with the same is refused.
    """
    earlier = saved.get(name_key(entry.name))
    if earlier and earlier.address != entry.address:
        raise Refusal(
            "In a roll, {name:code} could not be told from the macro {other:code}. Choose another "
            "name, or save under that one to replace it.",
            name=entry,
            other=earlier,
        )
    return earlier


def _edit(context: Context, owner: Owner, name: str, text: str | None) -> SettingEdit:
    user = macros.SERVER if owner == "server" else context.caller.user
    return SettingEdit("macro", user, name, None, text)


async def _try_out(context: Context, character: Character | None, entry: Entry) -> list[Message]:
    """Refuse a macro that is not a roll. One that uses names its maker lacks gets a warning."""
    if character and character.vocabulary.exact(entry.name):
        raise Refusal(
            "{who} has a value called {name:code}, which would hide the macro. Choose another "
            "name.",
            who=character.name,
            name=entry.name,
        )
    scope = await rolling.scope_for(context, character, [entry.text])
    scope = replace(scope, macros={**scope.macros, name_key(entry.name): entry})
    if directions.secrecy(entry.text, scope)[1] != "everyone":
        raise Refusal(
            "A macro cannot be secret by itself. Save it without that word, and add the word when "
            "you roll it. If it is a comment, put `#` before it."
        )
    values = ["6"] * wanted(entry.text)
    texts = filled_in(entry.text, values), " ".join([spell_name(entry.name), *values])
    try:
        await rolling.plan_in_turn(lambda: [plan(text, scope) for text in texts], texts, scope)
    except (UnknownName, Missing, Unable) as refusal:
        return [msg("You cannot roll it yet: {why}", why=refusal.message)]
    return []


async def saved(context: Context, named: str | None = None) -> dict[Owner, list[Entry]]:
    """The macros that the user can use here. An earlier owner's hide a later one's."""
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
        hint = suggestion(names[key] for key in near_misses(name_key(name), names))
        raise Refusal("You have no macro called {name:code} here.", name=name).plus(hint)
    if len(found) > 1:
        scopes = [each for each, _ in found]
        raise Refusal(
            "There are several called {name:code}. Give the scope: {scopes:code or}.",
            name=name,
            scopes=scopes,
        )
    owner, entry = found[0]
    if owner == "character":
        character = await finding.find(context, named, "change")
        return await ledger.commit(
            context, _TITLE, [Remove(character.id, MACRO, entry.name)]
        ), entry
    return await setting_edits.make(context, _TITLE, _edit(context, owner, entry.name, None)), entry
