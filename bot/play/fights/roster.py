"""Who is meant by the names that a fight's commands are given."""

from bot.core.message import Message, msg, plural
from bot.core.names import may_mean, name_key, strict_key
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.rules.fight import Cast, Fight, Fighter
from bot.sheets.character import Character

_MOST_LISTED = 5


async def party(context: Context) -> tuple[list[Character], Message]:
    """The characters here that the GM controls, and a note on how the others join."""
    context.require_gm(msg("Bringing in the whole party"))
    known = await seating.party(context)
    ids = [each.id for each in known if await rights.controls(context, each)]
    note = msg("Anyone else who plays here joins by pressing **Join**.")
    if others := [each.name for each in known if each.id not in ids]:
        note = msg(
            "Left out, since their players have not picked them here with `/sheet use`: {names}. "
            "They, and anyone else, join by pressing **Join**.",
            names=_listed(others),
        )
    return await finding.load_all(context, ids), note


async def named(context: Context, typed: str | None) -> tuple[list[Character], Message | None]:
    """The characters named, and a note on any that a group such as `Goblin` left out as down."""
    if not typed:
        return [], None
    found = await finding.find_several(context, typed, "change")
    fallen = [each for each in found if _is_fallen_of_a_group(each, typed)]
    note = plural(
        "{names} is down, and was left out. Give its full name to bring it in.",
        "{names} are down, and were left out. Give their full names to bring them in.",
        len(fallen),
        names=_listed([each.name for each in fallen]),
    )
    return [each for each in found if each not in fallen], note if fallen else None


def _is_fallen_of_a_group(character: Character, typed: str) -> bool:
    key, condition = name_key(character.name), character.game.condition(character)
    is_numbered = character.sheet.npc and key.rpartition(" ")[2].isdecimal()
    is_singled_out = f" {key} " in f" {name_key(typed)} " or f"#{character.id}" in typed
    return is_numbered and not is_singled_out and condition is not None and condition.is_down


def _listed(names: list[str]) -> Message:
    if (rest := len(names) - _MOST_LISTED) <= 0:
        return msg("{names:and}", names=names)
    return plural(
        "{names} and {count} more", "{names} and {count} more", rest, names=names[:_MOST_LISTED]
    )


def name_of(fighter: Fighter, cast: Cast) -> str:
    return cast[fighter.sheet].name if fighter.sheet else fighter.name


async def fighters_called(
    context: Context, fight: Fight, cast: Cast, typed: str | None
) -> list[Fighter]:
    """The fighters that a list of names means, or with none whoever the user plays."""
    lineup = fight.lineup(cast)
    if not typed:
        own = await finding.active(context)
        found = [each for each in lineup if own and each.sheet == own.id]
        found = found or [each for each in lineup if each.user == context.caller.user][:1]
        if not found:
            raise Refusal("You are not in this fight. Name whoever is leaving.")
        return found
    keys = {each: name_key(name_of(each, cast)) for each in lineup}
    found = []
    for name in [typed] if name_key(typed) in keys.values() else typed.split(","):
        key = name_key(name)
        possible = [each for each in lineup if may_mean(name, name_of(each, cast))]
        alike = [each for each in possible if keys[each] == key]
        same = [each for each in alike if strict_key(name_of(each, cast)) == strict_key(name)]
        same = same or alike * (len({name_of(each, cast) for each in alike}) == 1)
        numbered = [each for each in possible if keys[each].rstrip("0123456789") == key + " "]
        begun = [each for each in possible if key and keys[each].startswith(key)]
        # Of namesakes, one's own goes first.
        same.sort(key=lambda each: _user_of(each, cast) != context.caller.user)
        if not (meant := same[:1] or numbered or begun * (len(begun) == 1)):
            raise Refusal(
                "No one fighter here is called {name:code}. See `/fight show`.", name=name
            )
        found += meant
    return list(dict.fromkeys(found))


def _user_of(fighter: Fighter, cast: Cast) -> int:
    return cast[fighter.sheet].sheet.owner if fighter.sheet else fighter.user
