"""Saved rolls, for a character, a player or the server."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.dice.names import did_you_mean, name_key, near_misses
from bot.dice.parser import checked
from bot.dice.spelling import spell_name
from bot.games.binding import UnknownName
from bot.games.planning import plan
from bot.markup import code, either, escape, one_line, tidy_name
from bot.play import characters, ledger, rolling
from bot.play.table import Table, Transaction
from bot.refusal import Refusal
from bot.sheets.changes import Put, Remove, apply
from bot.sheets.character import Character, Missing
from bot.sheets.sheet import MACRO, Entry
from bot.sheets.validation import check_name
from bot.store import journal, macros

Owner: TypeAlias = Literal["character", "player", "server"]
MAX_MACROS = 200


async def save(table: Table, name: str, text: str, owner: Owner, named: str | None) -> list[str]:
    """Returns what to warn of."""
    entry = Entry(MACRO, tidy_name(name), text=one_line(checked(text)))
    check_name(entry.name, rolled=True)
    if owner == "character":
        character = await characters.find(table, named, "change")
        put = Put(character.id, entry)
        warnings = await _try_out(table, apply(character, [put])[0], entry)
        await ledger.commit(table, "Macro", [put])
        return warnings
    user = _user_for(table, owner)
    warnings = await _try_out(table, await characters.active(table), entry)
    async with table.transaction() as inside:
        earlier = (await macros.of(inside.reader, user)).get(name_key(name))
        await _put(inside, user, entry.name, entry.text)
        if len(await macros.of(inside.reader, user)) > MAX_MACROS:
            raise Refusal(f"A {owner} can keep {MAX_MACROS} macros. Delete some first.")
    return [*warnings, *([f"It was {code(earlier.text, 1_000)}."] if earlier else [])]


async def _put(table: Transaction, user: int, name: str, text: str | None) -> None:
    await macros.put(table.writer, user, name, text)
    # So that a bare `/undo` does not reach past this to something else.
    await journal.record(table.writer, table.seat.user, "Macro", ())


def _user_for(table: Table, owner: Owner) -> int:
    if owner == "server":
        table.require_gm("A server's macro")
    return macros.SERVER if owner == "server" else table.seat.user


async def _try_out(table: Table, character: Character | None, entry: Entry) -> list[str]:
    """A macro may use names that its maker lacks, but must otherwise be a roll."""
    if character and character.vocabulary.exact(entry.name):
        raise Refusal(
            f"{escape(character.name)} has a value called {code(entry.name)}, which would hide "
            "the macro. Choose another name."
        )
    scope = await rolling.scope_for(table, character, [entry.text])
    scope = replace(scope, macros={**scope.macros, name_key(entry.name): entry})
    try:
        plan(entry.text, scope)
        plan(spell_name(entry.name), scope)
    except (UnknownName, Missing) as refusal:
        return [f"You cannot roll it yet: {refusal}"]
    return []


async def saved(table: Table, named: str | None = None) -> dict[Owner, list[Entry]]:
    """In the order that they hide each other."""
    character = await rolling.roller_of(table, named)
    return {
        "character": character.sheet.all(MACRO) if character else [],
        "player": [*(await macros.of(table.reader, table.seat.user)).values()],
        "server": [*(await macros.of(table.reader, macros.SERVER)).values()],
    }


async def delete(table: Table, name: str, owner: Owner | None, named: str | None) -> Entry:
    everything = {
        (each, name_key(entry.name)): entry
        for each, entries in (await saved(table, named)).items()
        for entry in entries
        if owner in (None, each)
    }
    found = [(each, entry) for (each, key), entry in everything.items() if key == name_key(name)]
    if not found:
        names = {key: entry.name for (_, key), entry in everything.items()}
        hint = did_you_mean(names[key] for key in near_misses(name_key(name), names))
        raise Refusal(f"You have no macro called {code(name)} here.{hint}")
    if len(found) > 1:
        scopes = either([code(each) for each, _ in found])
        raise Refusal(f"There are several called {code(name)}. Give the scope: {scopes}.")
    owner, entry = found[0]
    if owner == "character":
        character = await characters.find(table, named, "change")
        await ledger.commit(table, "Macro", [Remove(character.id, MACRO, entry.name)])
    else:
        user = _user_for(table, owner)
        async with table.transaction() as inside:
            await _put(inside, user, entry.name, None)
    return entry
