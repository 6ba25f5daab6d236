"""Learning and forgetting spells, within what INT can hold."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import term
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.progress import IMPROVEMENT_POINTS
from bot.games.bodgers.magic import cults, spells
from bot.games.bodgers.options import Own, a_name
from bot.rules.actions import Numeric, Parameter, Typing, action
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Entry

_KNOWN = a_name(term("To make room"), lambda typing: [e.name for e in typing.who.sheet.all(SPELL)])


def learnable(typing: Typing) -> list[str]:
    """Every spell and ritual, with the character's own first."""
    own = [entry.name for entry in typing.who.sheet.all(SPELL)]
    every = [spell.title for spell in spells.SPELLS.values() if not spell.use_of]
    return [*dict.fromkeys(own + every)]


def require_whole_spell(named: spells.Named) -> None:
    if of := named.spell.use_of:
        raise Refusal("{use:code} is a use of {of:code}. Name that.", use=named, of=of)


def learned(who: Character, named: spells.Named, points: int = 0) -> Entry:
    """The sheet's entry with that many points; by default, one more point or divine use."""
    spell = named.spell
    require_whole_spell(named)
    entry = who.sheet.entry(SPELL, named.name) or Entry(SPELL, named.name)
    if spell.school == "divine":
        size = spell.points or 1
        if points % size:
            raise Refusal("Each use of {it:code} is {n} points. Give a multiple.", it=spell, n=size)
        return replace(entry, amount=points or (entry.amount // size + 1) * size)
    fixed = spell.points or int(spell.school == "sorcery")
    if fixed and points not in (0, fixed):
        raise Refusal(
            "{it:code} is always learned at {n}. Leave out the number.", it=spell, n=fixed
        )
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
    spell: Annotated[str, a_name(term("Or a ritual"), learnable)] = "",
    points: Annotated[int, Numeric("In all", 1, spells.MOST_POINTS)] = 0,
    forget: Annotated[str, _KNOWN] = "",
    one_use: Annotated[bool | None, Parameter("A divine spell that is gone once cast")] = None,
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
        named = spells.spell_called(spell, who)
        entry = learned(who, named, points)
        changes.append(Put(who.id, entry if one_use is None else _marked(entry, named, one_use)))
        _note_price(scene, who, named)
    after, _ = apply(who, changes)
    require_room(who, after)
    held, room = spells.memory(after)
    if room is not None:
        scene.say("{held} of {room} INT is in use.", held=held, room=room)
    scene.title("**{who}**'s spells", who=who)
    scene.charge(*changes)
    scene.confide(who)


def _marked(entry: Entry, named: spells.Named, one_use: bool) -> Entry:
    if named.spell.school != "divine":
        raise Refusal("{it:code} is not divine magic. Leave out `one_use`.", it=named)
    data = {key: value for key, value in entry.data.items() if key != spells.RECHARGE}
    return replace(entry, data=data | {spells.RECHARGE: spells.NEVER} if one_use else data)


def _note_price(scene: Scene, who: Character, named: spells.Named) -> None:
    """Say that `learn` only writes a spell down, since `improve` would have charged for it."""
    cults.warn_of_layman(scene, who, named)
    if who.is_track(IMPROVEMENT_POINTS) and who.value(IMPROVEMENT_POINTS) > 0:
        scene.say("-# This is free. To pay improvement points for it, undo and `/bodgers improve`.")
    elif not who.sheet.npc:
        scene.say("-# This is free: any price is for the GM to set.")
