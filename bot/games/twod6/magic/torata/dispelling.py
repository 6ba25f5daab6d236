"""Dispel Magic, and undoing a spell by casting it again."""

from typing import TypeAlias

from bot.core.message import msg
from bot.core.names import begins_a_word, name_key
from bot.core.refusal import Refusal
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells.lingering import CASTER, TO_BEAT, TOUCHES
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

Borne: TypeAlias = tuple[Character, Entry]
"""An effect, and whose sheet it is on."""


def spells_on(character: Character) -> list[Entry]:
    return [effect for effect in character.sheet.all(EFFECT) if "_spell" in effect.data]


def open_spells(who: Character) -> list[Entry]:
    """The spells on a sheet that anyone may know of. On a hidden one, that is only its touch."""
    return [each for each in spells_on(who) if TOUCHES in each.data or not who.sheet.hidden]


def linked_spells(scene: Scene, target: Character) -> list[Borne]:
    """The spells on the rest of the cast that the target has cast, or is touched by."""
    return [
        (who, effect)
        for who in scene.cast.values()
        if who.id != target.id
        for effect in open_spells(who)
        if target.id in (effect.number(CASTER), effect.number(TOUCHES))
    ]


def forestall(casting: Casting, target: Character) -> None:
    """Leave a Dispel in wait for the target's next spell."""
    if result := casting.attempt():
        casting.scene.announce("The next spell of {who} must beat that.", who=target)
        casting.leave(target, casting.effect({TO_BEAT: str(result.total)}, result.total))


def end_spell(casting: Casting, target: Character, typed: str) -> None:
    """End a spell that the target is under or has cast."""
    scene, against = casting.scene, casting.terms.against
    effects = spells_on(target) if against is None else target.sheet.all(EFFECT)
    own = _meant([(target, each) for each in effects], typed)
    linked = _meant(linked_spells(scene, target), typed)
    # What everyone can see comes before a hidden sheet's own, so that the choice tells nothing.
    found = (linked or own) if target.sheet.hidden else (own or linked)
    if found is None and against is None and scene.sees(target):
        raise Refusal(
            "{who} is under no spell called {spell:code}. Name whoever is, or if it was not cast "
            "here, give its tier + its caster's WIL as `against`.",
            who=target,
            spell=typed,
        )
    _end(casting, *(found or (target, None)))


def end_latest(casting: Casting, target: Character, other_than: Entry | None) -> None:
    """Dispel with nobody to choose for it: the newest spell on the target."""
    effect = next((each for each in spells_on(target)[::-1] if each != other_than), None)
    if target.sheet.hidden:
        _end_unseen(casting, target, effect)
    elif effect:
        _end(casting, target, effect)
    else:
        casting.scene.announce("There is no spell to end.")


def _end(casting: Casting, bearer: Character, effect: Entry | None) -> None:
    if not casting.scene.sees(bearer):
        _end_unseen(casting, bearer, effect)
        return
    what = effect.name if effect and not bearer.sheet.hidden else msg("the spell")
    if result := casting.attempt(casting.opposition(bearer, effect), what):
        casting.scene.announce("The spell **ends**." if result.succeeded else "The spell holds.")
        if result.succeeded and effect:
            casting.affect(bearer, Remove(bearer.id, EFFECT, effect.name))


def _end_unseen(casting: Casting, target: Character, effect: Entry | None) -> None:
    """Dispel on a hidden NPC. It looks the same whatever spell is there, or if none is."""
    scene = casting.scene
    result = scene.versus(casting.roll, casting.opposition(target, effect))
    if casting.backfires(result):
        return
    scene.show_alone(result)
    ends, outcome = [], msg("There is no such spell to end.")
    if effect:
        ends = [Remove(target.id, EFFECT, effect.name)] * result.succeeded
        outcome = msg(
            "Against {total}: {spell} **ends**." if ends else "Against {total}: {spell} holds.",
            total=result.target or 0,
            spell=effect,
        )
    scene.say(outcome, about=target, otherwise=msg("The GM knows what comes of it."))
    scene.propose(target, *ends)


def _meant(spells: list[Borne], typed: str) -> Borne | None:
    """Find an effect by its name, or else by a word of it or of the spell that made it."""
    key = name_key(typed)
    exact = [(who, each) for who, each in spells if name_key(each.name) == key]
    like = [
        (who, each)
        for who, each in spells
        if begins_a_word(key, f"{each.data.get('_spell', '')} {each.name}")
    ]
    return next(iter(exact or like), None) if key else None
