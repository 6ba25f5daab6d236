"""What a caster must have for a spell, and what it takes from them: MP, or divine points."""

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers.magic import spells
from bot.games.bodgers.magic.spells import SPENT, Named, Source
from bot.games.bodgers.options import a_name
from bot.games.bodgers.values import number, one_of
from bot.rules.actions import Typing
from bot.sheets.changing.changes import Adjust, Change, Put, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL


def require_known(who: Character, named: Named, *, by_heart: bool = False) -> list[Source]:
    """Where the character has the spell. An NPC, or someone with no sheet, needs no source."""
    found = spells.sources_of(who, named)
    found = [each for each in found if each.entry.kind == SPELL or not by_heart]
    if not found and not spells.knows_all(who):
        name = named.spell.use_of or named.name
        raise Refusal("{who} does not know {name:code}. See `/bodgers learn`.", who=who, name=name)
    return found


def require_points(who: Character, named: Named, known: int, points: int) -> None:
    if known and points > known:
        raise Refusal("{who} knows {spell:code} only up to {n}.", who=who, spell=named, n=known)


def most_points(who: Character, named: Named, wanted: int) -> int:
    """The most points that can be cast now, which must reach `wanted`. 0 means any number."""
    found = require_known(who, named)
    if not found:
        return 0
    wanted, most = max(1, wanted), max(each.usable for each in found)
    if most >= wanted:
        return most
    best = max(found, key=lambda each: each.points)
    if best.points < named.spell.points:
        raise Refusal(
            "{it:code} needs {n} points, and {item} holds only {has}.",
            it=named,
            n=wanted,
            item=best.entry,
            has=best.points,
        )
    require_points(who, named, best.points, wanted)
    lack = Refusal(
        "{who} has only {n} of {it:code} left." if most else "{who} has spent {it:code}.",
        who=who,
        it=named,
        n=most,
    )
    if all(each.is_one_use for each in found):
        raise lack.plus(msg("It cannot be recharged."))
    raise lack.plus(msg("A holy day brings it back: `/bodgers spell recharge`."))


def spending(who: Character, named: Named, points: int) -> list[Change]:
    """Use up the points of a divine spell: those that come back first, and the caster's own."""
    able = [each for each in spells.sources_of(who, named) if each.usable >= points]
    if named.spell.school != "divine" or not able:
        return []
    source = min(able, key=lambda each: each.is_one_use)
    entry = source.entry
    if source.is_one_use and entry.kind == SPELL:
        return [Adjust(who.id, SPELL, entry.name, -points)]
    return [Put(who.id, replace(entry, data={**entry.data, SPENT: source.spent + points}))]


def store_called(who: Character, typed: str) -> str:
    track = one_of(typed or "MP", who.track_names(), term("{typed:code} is not a store of MP."))
    if track == "HP":
        raise Refusal("HP cannot pay for magic. Name a store of MP, or leave `store` out.")
    return track


def paying(who: Character, store: str, cost: int) -> Change:
    """A cost in MP, from the caster's own or a store. Too few are refused now, before any dice."""
    track = store_called(who, store)
    if cost and cost > (left := number(who, track)):
        raise Refusal(
            "{who} has {n} {mp}, and that takes {cost}.", who=who, n=left, mp=track, cost=cost
        )
    return Shift(who.id, track, -cost, cost=True)


def _stores(typing: Typing) -> list[str]:
    return [name for name in typing.who.track_names() if name != "HP"]


STORE = a_name(term("Pay from a store of MP"), _stores)
