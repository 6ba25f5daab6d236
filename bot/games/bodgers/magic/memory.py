"""Learning and forgetting spells, within what INT can hold."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import term
from bot.core.refusal import Refusal
from bot.games.bodgers.magic import spells
from bot.games.bodgers.options import Own, a_name
from bot.rules.actions import Numeric, action
from bot.rules.procedures.scene import Scene
from bot.sheets.applying import apply
from bot.sheets.changes import Change, Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Entry

_LEARNABLE = [spell.title for spell in spells.SPELLS.values() if not spell.use_of]
_KNOWN = a_name(term("To make room"), lambda typing: [e.name for e in typing.who.sheet.all(SPELL)])


def learned(who: Character, named: spells.Named, points: int = 0) -> Entry:
    """The sheet's entry with that many points; by default, one more than it has."""
    spell = named.spell
    if spell.use_of:
        raise Refusal("{use:code} is a use of {of:code}. Learn that.", use=spell, of=spell.use_of)
    fixed = spell.points or int(spell.school == "sorcery")
    if fixed and points not in (0, fixed):
        raise Refusal(
            "{it:code} is always learned at {n}. Leave out the number.", it=spell, n=fixed
        )
    entry = who.sheet.entry(SPELL, named.name) or Entry(SPELL, named.name)
    return replace(entry, amount=fixed or points or entry.amount + 1)


def require_room(before: Character, after: Character) -> None:
    """Refuse a change that adds spells beyond what INT holds."""
    held, room = spells.memory(after)
    if room is not None and held > max(room, spells.memory(before)[0]):
        raise Refusal(
            "That would be {held} points of spells, and {who}'s INT holds {room}. Make room with "
            "`/bodgers learn`'s `forget`.",
            held=held,
            who=after,
            room=room,
        )


@action("Put a spell in memory, or forget one")
def learn(
    scene: Scene,
    *,
    spell: Annotated[str, a_name(term("Or a ritual"), lambda _: _LEARNABLE)] = "",
    points: Annotated[int, Numeric("In all", 1, spells.MOST_POINTS)] = 0,
    forget: Annotated[str, _KNOWN] = "",
    character: Own,
) -> None:
    if not (spell or forget):
        raise Refusal("Name a `spell` to learn, or one to `forget`.")
    who = character
    changes: list[Change] = []
    if forget:
        gone = who.pick(SPELL, forget)
        changes.append(Remove(who.id, SPELL, gone.name))
        if (named := spells.recognised(gone.name)) and named.spell.school == "spirit":
            scene.say("-# Only sorcery comes back from a book: this one is gone.")
    if spell:
        changes.append(Put(who.id, learned(who, spells.spell_called(spell, who), points)))
    after, _ = apply(who, changes)
    require_room(who, after)
    held, room = spells.memory(after)
    if room is not None:
        scene.say("{held} of {room} INT is in use.", held=held, room=room)
    scene.title("**{who}**'s spells", who=who)
    scene.charge(*changes)
    scene.confide(who)
