"""Dispel Magic, and undoing a spell by casting it again."""

from bot.core.message import msg
from bot.core.names import begins_a_word, name_key
from bot.core.refusal import Refusal
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells.lingering import TO_BEAT
from bot.sheets.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry


def spells_on(character: Character) -> list[Entry]:
    return [effect for effect in character.sheet.all(EFFECT) if "_spell" in effect.data]


def forestall(casting: Casting, target: Character) -> None:
    """Leave a Dispel in wait for the target's next spell."""
    if result := casting.attempt():
        casting.scene.announce("The next spell of {who} must beat that.", who=target)
        casting.leave(target, casting.effect({TO_BEAT: str(result.total)}, result.total))


def end_spell(casting: Casting, target: Character, typed: str) -> None:
    effect = _meant(target, typed, any_effect=casting.against is not None)
    if not casting.scene.sees(target):
        _end_unseen(casting, target, effect)
        return
    if effect is None and casting.against is None:
        raise Refusal(
            "{who} is under no spell called {spell:code}. If it was not cast here, give its tier "
            "+ its caster's WIL as `against`.",
            who=target,
            spell=typed,
        )
    what = effect.name if effect and not target.sheet.hidden else msg("the spell")
    if result := casting.attempt(casting.opposition(target, effect), what):
        casting.scene.announce("The spell **ends**." if result.succeeded else "The spell holds.")
        if result.succeeded and effect:
            casting.affect(target, Remove(target.id, EFFECT, effect.name))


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


def _meant(target: Character, typed: str, *, any_effect: bool) -> Entry | None:
    """Find an effect by its name, or else by a word of it or of the spell that made it."""
    key = name_key(typed)
    effects = target.sheet.all(EFFECT) if any_effect else spells_on(target)
    exact = [each for each in effects if name_key(each.name) == key]
    like = [e for e in effects if begins_a_word(key, f"{e.data.get('_spell', '')} {e.name}")]
    return next(iter(exact or like), None) if key else None
